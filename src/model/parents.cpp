#include "killick/parents.h"

#include <algorithm>

#include "killick/error.h"

namespace killick {
namespace {

constexpr double kLeastShare = 1e-30;  // Children with no tokens count equally.

// A parent's anchor is that of its largest child.
std::vector<Topic> records_of_parents(const Model& model, const std::vector<std::size_t>& places) {
  std::vector<Topic> records;
  records.reserve(model.parents.size() + model.hidden().size());
  for (const Parent& parent : model.parents) {
    records.push_back({.id = parent.id, .name = parent.name, .prior = 0});
  }
  std::vector<double> largest(records.size(), -1);
  for (std::size_t j = 0; j < places.size(); ++j) {
    const Topic& child = model.records[j];
    Topic& parent = records[places[j]];
    parent.share += child.share;
    parent.prior = std::min(parent.prior + child.prior, Model::kLargestPrior);
    if (child.share <= largest[places[j]]) continue;
    largest[places[j]] = child.share;
    parent.anchor = child.anchor;
  }
  records.insert(records.end(), model.hidden().begin(), model.hidden().end());
  return records;
}

}  // namespace

std::vector<std::size_t> parent_positions(const Model& model) {
  if (model.parents.empty()) {
    throw Error(ErrorCode::kInvalidOption,
                "this model has no parents; fit it with `parents` to group its topics", "parents");
  }
  std::vector<std::size_t> places;
  places.reserve(model.topic_count());
  for (const Topic& topic : model.visible()) {
    places.push_back(std::ranges::find(model.parents, topic.parent, &Parent::id) -
                     model.parents.begin());
  }
  return places;
}

Model bare_parent_model(const Model& model, const std::vector<bool>& wanted) {
  std::vector<std::size_t> places = parent_positions(model);
  Model level;
  level.records = records_of_parents(model, places);
  std::vector<double> sums(model.parents.size());
  for (std::size_t j = 0; j < places.size(); ++j) {
    sums[places[j]] += model.records[j].share + kLeastShare;
  }
  std::vector<float> weights(model.records.size(), 1);
  for (std::size_t j = 0; j < places.size(); ++j) {
    weights[j] = static_cast<float>((model.records[j].share + kLeastShare) / sums[places[j]]);
  }
  for (std::size_t j = sums.size(); j < level.records.size(); ++j) places.push_back(j);

  level.topics = Matrix(model.word_count(), level.records.size());
  for (std::size_t w = 0; w < model.word_count(); ++w) {
    if (!wanted[w]) continue;
    for (std::size_t j = 0; j < places.size(); ++j) {
      level.topics(w, places[j]) += weights[j] * model.topics(w, j);
    }
  }
  return level;
}

Model parent_model(const Model& model) {
  const std::vector<std::size_t> places = parent_positions(model);
  Model bare = bare_parent_model(model, std::vector<bool>(model.word_count(), true));
  Model level = model;
  level.records = std::move(bare.records);
  level.topics = std::move(bare.topics);
  if (model.landmarks) {
    Model half;
    half.records = model.records;
    half.parents = model.parents;
    half.topics = model.landmark_topics;
    level.landmark_topics =
        bare_parent_model(half, std::vector<bool>(half.word_count(), true)).topics;
  }
  level.parents.clear();
  level.inverse.reset();
  level.diagnostics.anchor_separations.clear();
  level.topic_cooccurrence =
      sum_by_parent(model, sum_by_parent(model, model.topic_cooccurrence).transposed());

  // As if the children had been merged, so that a refit has as many topics as the fit had.
  std::vector<bool> has_first(model.parents.size());
  for (std::size_t j = 0; j < places.size(); ++j) {
    const Topic& child = model.records[j];
    for (auto& [gone, into] : level.merged_into) {
      if (into == child.id) into = child.parent;
    }
    if (has_first[places[j]]) level.merged_into[child.id] = child.parent;
    has_first[places[j]] = true;
  }
  return level;
}

Table<double> sum_by_parent(const Model& model, const Table<double>& shares) {
  const std::vector<std::size_t> places = parent_positions(model);
  if (shares.columns() != places.size()) throw Error("there must be a column for each topic");
  Table<double> sums(shares.rows(), model.parents.size());
  for (std::size_t row = 0; row < shares.rows(); ++row) {
    for (std::size_t j = 0; j < places.size(); ++j) sums(row, places[j]) += shares(row, j);
  }
  return sums;
}

// Children that words cannot tell apart are no harm to their sum, so the best of them counts.
UnbiasedShares sum_by_parent(const Model& model, UnbiasedShares shares) {
  const std::vector<std::size_t> places = parent_positions(model);
  shares.shares = sum_by_parent(model, shares.shares);
  std::vector<double> resolution(model.parents.size());
  for (std::size_t j = 0; j < places.size(); ++j) {
    resolution[places[j]] = std::max(resolution[places[j]], shares.resolution[j]);
  }
  shares.resolution = std::move(resolution);
  return shares;
}

}  // namespace killick
