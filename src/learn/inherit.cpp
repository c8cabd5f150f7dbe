#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "killick/update.h"
#include "learn/refine/spare_topic.h"
#include "learn/refits.h"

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
  Matrix topics(model.word_count(), earlier.topic_count());
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    const auto found = row_of.find(model.vocabulary[w]);
    if (found != row_of.end()) std::ranges::copy(earlier.topics.row(found->second), topics.data(w));
  }
  return topics;
}

}  // namespace

std::vector<std::int64_t> inherit(Model& model, const Model& earlier, Workers& workers) {
  // Looser than a topic's return in a refit, since the documents may have moved on.
  constexpr double kLeastSimilarity = 0.5;
  const bool has_spare = has_spare_topic(model);
  if (model.dropped.ids.size() > (has_spare ? 1 : 0) || !model.merged_into.empty()) {
    throw Error("a model takes an earlier one's ids before it is merged or dropped from");
  }
  const Model old = earlier.with_dropped();
  if (has_spare) model = model.with_dropped();
  const std::size_t k = model.topic_count();
  std::vector<double> frequencies(model.word_count());
  for (std::size_t w = 0; w < frequencies.size(); ++w) {
    frequencies[w] =
        std::inner_product(model.shares.begin(), model.shares.end(), model.topics.data(w), 0.0);
  }
  auto [similarity, partners] = similarity_to_partners(model.topics, std::vector<std::size_t>(k, 1),
                                                       aligned(old, model), frequencies, workers);
  // A spare topic is no subject, so it neither gives nor takes an id.
  if (has_spare) similarity.back() = 0;
  for (std::size_t j = 0; j < k && has_spare_topic(earlier); ++j) {
    if (std::ranges::count(partners[j], earlier.topic_count()) > 0) similarity[j] = 0;
  }

  std::int64_t unused = std::max(std::ranges::max(old.ids), old.largest_id);
  if (!old.merged_into.empty()) unused = std::max(unused, old.merged_into.rbegin()->first);
  std::vector<std::int64_t> ids(k);
  std::vector<std::string> names(k);
  for (std::size_t j = 0; j < k; ++j) {
    const bool paired = similarity[j] >= kLeastSimilarity;
    ids[j] = paired ? old.ids[partners[j][0]] : ++unused;
    // A theme has the name that it was just given.
    if (model.seeds.contains(model.ids[j])) names[j] = model.names[j];
  }
  for (std::size_t j = 0; j < k; ++j) {
    if (similarity[j] < kLeastSimilarity || !names[j].empty()) continue;
    const std::string& name = old.names[partners[j][0]];
    if (std::ranges::count(names, name) == 0) names[j] = name;
  }
  model.renumber(ids, std::move(names));
  model.largest_id = unused;
  if (has_spare) drop_as_spare(ids.back(), model);
  const auto is_absent = [&](std::int64_t id) { return std::ranges::count(ids, id) == 0; };
  auto dropped = earlier.dropped.ids;
  std::erase_if(dropped, is_absent);
  if (dropped.size() < model.topic_count()) model.drop(dropped);
  std::vector<std::int64_t> lost;
  std::ranges::copy_if(earlier.ids, std::back_inserter(lost), is_absent);
  return lost;
}

}  // namespace killick
