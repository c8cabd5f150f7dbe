// Names of words, for the topics that no phrase names (killick/names.h).
#include <algorithm>
#include <set>

#include "killick/model.h"
#include "killick/parents.h"

namespace killick {
namespace {

constexpr std::size_t kLeastWords = 3;
constexpr std::size_t kMostWords = 6;
// No stop list has thinned the columns of counts, so the commonest are in every topic.
constexpr double kDistinctivenessOfColumns = 0.7;

template <class Record>
bool lacks_name(const Record& record) {
  return record.name.empty();
}

template <class Record>
void name_by_words(const Model& model, const Model& level, std::span<Record> records,
                   std::set<std::string>& taken) {
  if (std::ranges::none_of(records, lacks_name<Record>)) return;
  const bool is_of_counts = model.text.from_counts() && model.totals.tokens > 0;
  // Beside names of phrases, words that stood side by side would be taken for one.
  const char* between = model.text.from_text() && model.totals.tokens > 0 ? ", " : " ";
  const auto top = level.top_words(
      kMostWords, is_of_counts ? kDistinctivenessOfColumns : Model::kDistinctiveness);
  for (std::size_t j = 0; j < records.size(); ++j) {
    std::string& name = records[j].name;
    if (!name.empty()) continue;
    for (std::size_t i = 0; i < top[j].size() && (i < kLeastWords || taken.contains(name)); ++i) {
      name += (i == 0 ? "" : between) + model.word(top[j][i]);
    }
    while (!taken.insert(name).second) name += " #" + std::to_string(records[j].id);
  }
}

}  // namespace

void Model::name_topics() {
  std::set<std::string> taken;
  for (const Topic& topic : records) taken.insert(topic.name);
  for (const Parent& parent : parents) taken.insert(parent.name);
  name_by_words(*this, *this, std::span(records).first(topic_count()), taken);
  for (Parent& parent : parents) {
    const std::vector<std::int64_t> children = children_of(parent.id);
    if (lacks_name(parent) && children.size() == 1) parent.name = names[position_of(children[0])];
  }
  if (std::ranges::none_of(parents, lacks_name<Parent>)) return;
  const Model level = bare_parent_model(*this, std::vector<bool>(word_count(), true));
  name_by_words(*this, level, std::span(parents), taken);
}

}  // namespace killick
