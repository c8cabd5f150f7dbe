#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "killick/error.h"
#include "killick/update.h"
#include "learn/pairing.h"
#include "learn/spare_topic.h"

namespace killick {
namespace {

// The earlier topics over the model's words.
Matrix aligned(const Model& earlier, const Model& model) {
  if (earlier.vocabulary.empty() || model.vocabulary.empty()) {
    earlier.check_columns(model.word_count());
    return earlier.topics;
  }
  std::unordered_map<std::string_view, std::size_t> row_of;
  for (std::size_t w = 0; w < earlier.word_count(); ++w) row_of.emplace(earlier.vocabulary[w], w);
  Matrix topics(model.word_count(), earlier.topics.columns());
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    const auto found = row_of.find(model.vocabulary[w]);
    if (found != row_of.end()) std::ranges::copy(earlier.topics.row(found->second), topics.data(w));
  }
  return topics;
}

// For each topic, the earlier one that it stands for, or null.
std::vector<const Topic*> forebears_of(const Model& model, const Model& earlier, Workers& workers) {
  const std::size_t k = model.topic_count();
  const std::vector<double> shares = model.overall_shares();
  std::vector<double> frequencies(model.word_count());
  for (std::size_t w = 0; w < frequencies.size(); ++w) {
    frequencies[w] = std::inner_product(shares.begin(), shares.end(), model.topics.data(w), 0.0);
  }
  const Tuning& tuning = model.options.tuning;
  const Pairing pairing = pair_topics(model.topics, std::vector<std::size_t>(k, 1),
                                      aligned(earlier, model), frequencies, tuning, workers);
  std::vector<const Topic*> forebears(k);
  for (std::size_t j = 0; j < k; ++j) {
    if (pairing.similarity[j] < tuning.min_inherited_similarity) continue;
    const std::size_t partner = pairing.partners[j][0];
    // A spare topic is no subject, so it neither gives nor takes an id.
    if (model.has_spare_topic && j == k - 1) continue;
    if (earlier.has_spare_topic && partner == earlier.topic_count()) continue;
    forebears[j] = &earlier.records[partner];
  }
  return forebears;
}

// A theme keeps the name that it was just given. Any other topic takes its forebear's, unless that
// is taken; it is then left empty, to be named by its words.
std::vector<std::string> inherited_names(const Model& model,
                                         const std::vector<const Topic*>& forebears) {
  std::vector<std::string> names(forebears.size());
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (!model.records[j].seeds.empty()) names[j] = model.records[j].name;
  }
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (forebears[j] == nullptr || !names[j].empty()) continue;
    if (std::ranges::count(names, forebears[j]->name) == 0) names[j] = forebears[j]->name;
  }
  return names;
}

std::int64_t largest_id_used(const Model& model) {
  std::int64_t largest = model.largest_id;
  for (const Topic& topic : model.records) largest = std::max(largest, topic.id);
  for (const auto& [gone, into] : model.merged_into) largest = std::max(largest, gone);
  return largest;
}

}  // namespace

std::vector<std::int64_t> inherit(Model& model, const Model& earlier, Workers& workers) {
  const std::size_t spare_topics = model.has_spare_topic ? 1 : 0;
  if (model.hidden().size() > spare_topics || !model.merged_into.empty()) {
    throw Error("a model takes an earlier one's ids before it is merged or dropped from");
  }
  model.restore_hidden();
  const std::vector<const Topic*> forebears = forebears_of(model, earlier, workers);

  std::int64_t largest_id = largest_id_used(earlier);
  std::vector<std::int64_t> ids(forebears.size());
  for (std::size_t j = 0; j < ids.size(); ++j) {
    ids[j] = forebears[j] != nullptr ? forebears[j]->id : ++largest_id;
  }
  model.renumber(ids, inherited_names(model, forebears));
  model.largest_id = largest_id;
  if (model.has_spare_topic) drop_as_spare(ids.back(), model);

  std::vector<std::int64_t> dropped;
  std::vector<std::int64_t> lost;
  for (const Topic& topic : earlier.records) {
    const bool has_heir = std::ranges::count(ids, topic.id) > 0;
    if (topic.hidden && has_heir) dropped.push_back(topic.id);
    if (!topic.hidden && !has_heir) lost.push_back(topic.id);
  }
  if (dropped.size() < model.topic_count()) model.drop(dropped);
  return lost;
}

}  // namespace killick
