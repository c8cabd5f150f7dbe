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

}  // namespace

std::vector<std::int64_t> inherit(Model& model, const Model& earlier, Workers& workers) {
  const Tuning& tuning = model.options.tuning;
  const bool has_spare = model.has_spare_topic;
  if (model.hidden().size() > (has_spare ? 1 : 0) || !model.merged_into.empty()) {
    throw Error("a model takes an earlier one's ids before it is merged or dropped from");
  }
  model.restore_hidden();
  const std::size_t k = model.topic_count();
  const std::vector<double> shares = model.overall_shares();
  std::vector<double> frequencies(model.word_count());
  for (std::size_t w = 0; w < frequencies.size(); ++w) {
    frequencies[w] = std::inner_product(shares.begin(), shares.end(), model.topics.data(w), 0.0);
  }
  auto [similarity, partners] = pair_topics(model.topics, std::vector<std::size_t>(k, 1),
                                            aligned(earlier, model), frequencies, tuning, workers);
  // A spare topic is no subject, so it neither gives nor takes an id.
  if (has_spare) similarity.back() = 0;
  if (earlier.has_spare_topic) {
    const std::size_t earlier_spare = earlier.topic_count();
    for (std::size_t j = 0; j < k; ++j) {
      if (std::ranges::count(partners[j], earlier_spare) > 0) similarity[j] = 0;
    }
  }

  std::int64_t unused = earlier.largest_id;
  for (const Topic& topic : earlier.records) unused = std::max(unused, topic.id);
  if (!earlier.merged_into.empty()) unused = std::max(unused, earlier.merged_into.rbegin()->first);
  std::vector<std::int64_t> ids(k);
  std::vector<std::string> names(k);
  for (std::size_t j = 0; j < k; ++j) {
    const bool paired = similarity[j] >= tuning.min_inherited_similarity;
    ids[j] = paired ? earlier.records[partners[j][0]].id : ++unused;
    // A theme has the name that it was just given.
    if (!model.records[j].seeds.empty()) names[j] = model.records[j].name;
  }
  for (std::size_t j = 0; j < k; ++j) {
    if (similarity[j] < tuning.min_inherited_similarity || !names[j].empty()) continue;
    const std::string& name = earlier.records[partners[j][0]].name;
    if (std::ranges::count(names, name) == 0) names[j] = name;
  }
  model.renumber(ids, std::move(names));
  model.largest_id = unused;
  if (has_spare) drop_as_spare(ids.back(), model);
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
