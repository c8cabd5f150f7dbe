#include <algorithm>
#include <numeric>
#include <set>

#include "killick/error.h"
#include "killick/model.h"
#include "model/names.h"
#include "text/contact_details.h"

namespace killick {
namespace {

using Positions = std::vector<std::size_t>;

Matrix columns_of(const Matrix& matrix, const Positions& columns) {
  if (matrix.rows() == 0) return {};
  Matrix some(matrix.rows(), columns.size());
  for (std::size_t w = 0; w < matrix.rows(); ++w) {
    for (std::size_t j = 0; j < columns.size(); ++j) some(w, j) = matrix(w, columns[j]);
  }
  return some;
}

Matrix side_by_side(const Matrix& left, const Matrix& right) {
  Matrix both(right.rows(), left.columns() + right.columns());
  for (std::size_t w = 0; w < both.rows(); ++w) {
    if (left.rows() > 0) std::ranges::copy(left.row(w), both.data(w));
    std::ranges::copy(right.row(w), both.data(w) + left.columns());
  }
  return both;
}

template <class T>
void keep_entries(std::vector<T>& values, const Positions& kept) {
  std::vector<T> some;
  some.reserve(kept.size());
  for (const auto j : kept) some.push_back(std::move(values[j]));
  values = std::move(some);
}

template <class T>
void append(std::vector<T>& values, const std::vector<T>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

// Brings the shares and R back to a sum of 1, leaving each topic its tokens.
void rescale(Model& model) {
  const double sum = std::accumulate(model.shares.begin(), model.shares.end(), 0.0);
  for (double& share : model.shares) share /= sum;
  for (double& share : model.dropped.shares) share /= sum;
  model.totals.tokens *= sum;
  Table<double>& joint = model.topic_cooccurrence;
  const double pairs = std::accumulate(joint.data(), joint.data(joint.rows()), 0.0);
  for (std::size_t i = 0; i < joint.rows(); ++i) {
    for (double& x : joint.row(i)) x = pairs > 0 ? x / pairs : 0;
    if (pairs == 0) joint(i, i) = model.shares[i];
  }
}

void keep_topics(Model& model, const Positions& kept) {
  auto& separations = model.diagnostics.anchor_separations;
  if (separations.size() == model.topic_count()) keep_entries(separations, kept);
  model.topics = columns_of(model.topics, kept);
  model.variational_topics = columns_of(model.variational_topics, kept);
  keep_entries(model.ids, kept);
  keep_entries(model.names, kept);
  keep_entries(model.anchors, kept);
  keep_entries(model.prior, kept);
  keep_entries(model.shares, kept);
  Table<double> joint(kept.size(), kept.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    for (std::size_t j = 0; j < kept.size(); ++j)
      joint(i, j) = model.topic_cooccurrence(kept[i], kept[j]);
  }
  model.topic_cooccurrence = std::move(joint);
  model.inverse.reset();
}

void remove_topics(Model& model, const Positions& removed) {
  Positions kept(model.topic_count());
  std::iota(kept.begin(), kept.end(), 0);
  std::erase_if(kept, [&](std::size_t j) { return std::ranges::count(removed, j) > 0; });
  keep_topics(model, kept);
  rescale(model);
  model.measure_theorem_constants();
}

Positions positions_of(const Model& model, const std::vector<std::int64_t>& ids) {
  if (std::set(ids.begin(), ids.end()).size() < ids.size()) throw Error("a topic is named twice");
  Positions positions(ids.size());
  std::ranges::transform(ids, positions.begin(), [&](auto id) { return model.position_of(id); });
  return positions;
}

std::string described(const Model& model, const Positions& positions) {
  std::string text;
  for (const auto j : positions) {
    text.append(text.empty() ? "" : ", ").append(std::to_string(model.ids[j]));
    text.append(" (").append(model.names[j]).append(")");
  }
  return text;
}

void mix_columns(Matrix& topics, const Positions& parts, const std::vector<double>& shares) {
  constexpr double kLeastShare = 1e-30;  // Topics with no tokens count equally.
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    double mixed = 0;
    double all = 0;
    for (const auto j : parts) {
      mixed += (shares[j] + kLeastShare) * topics(w, j);
      all += shares[j] + kLeastShare;
    }
    topics(w, parts.front()) = static_cast<float>(mixed / all);
  }
}

}  // namespace

void check_topic_name(const std::string& name) {
  constexpr std::size_t kMaxBytes = 1000;
  if (name.find_first_not_of(' ') == std::string::npos || name.size() > kMaxBytes ||
      std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    throw Error("a topic's name must be one line of text, of at most 1,000 bytes");
  }
  if (!find_addresses(name).empty()) {
    throw Error("a model file holds no e-mail address, so a topic's name cannot; choose another");
  }
  if (name == Model::kUnassigned) {
    throw Error("\"" + name + "\" marks the rows that have no theme; choose another name");
  }
}

std::size_t Model::position_of(std::int64_t id) const {
  if (const auto found = std::ranges::find(ids, id); found != ids.end()) return found - ids.begin();
  const std::string topic = "topic " + std::to_string(id);
  if (merged_into.contains(id)) {
    throw Error(topic + " was merged into topic " + std::to_string(merged_into.at(id)));
  }
  if (std::ranges::count(dropped.ids, id) > 0) throw Error(topic + " was dropped");
  throw Error("there is no " + topic + "; `killick topics` lists the ids");
}

void Model::rename(std::int64_t id, const std::string& name) {
  const std::size_t j = position_of(id);
  check_topic_name(name);
  if (name == names[j]) return;
  if (const auto other = std::ranges::find(names, name); other != names.end()) {
    throw Error("topic " + std::to_string(ids[other - names.begin()]) + " is named \"" + name +
                "\" already; choose another name, or merge the two");
  }
  edits.push_back("renamed " + described(*this, {j}) + " to " + name);
  names[j] = name;
}

void Model::merge(const std::vector<std::int64_t>& topic_ids) {
  if (topic_ids.size() < 2) throw Error("a merge needs two topics or more");
  const Positions parts = positions_of(*this, topic_ids);
  const std::size_t first = parts.front();
  const Positions others(parts.begin() + 1, parts.end());
  edits.push_back("merged " + described(*this, others) + " into " + described(*this, {first}));
  mix_columns(topics, parts, shares);
  mix_columns(variational_topics, parts, shares);
  Table<double>& joint = topic_cooccurrence;
  for (const auto j : others) {
    shares[first] += shares[j];
    prior[first] = std::min(prior[first] + prior[j], kLargestPrior);
    for (std::size_t i = 0; i < joint.rows(); ++i) joint(first, i) += joint(j, i);
    for (std::size_t i = 0; i < joint.rows(); ++i) joint(i, first) += joint(i, j);
    if (const auto words = seeds.extract(ids[j])) append(seeds[ids[first]], words.mapped());
    for (auto& [gone, into] : merged_into) {
      if (into == ids[j]) into = ids[first];
    }
    merged_into[ids[j]] = ids[first];
  }
  remove_topics(*this, others);
}

void Model::drop(const std::vector<std::int64_t>& topic_ids) {
  if (topic_ids.empty()) return;
  const Positions removed = positions_of(*this, topic_ids);
  bool some_remain = false;
  for (std::size_t j = 0; j < topic_count(); ++j) {
    some_remain |= shares[j] > 0 && std::ranges::count(removed, j) == 0;
  }
  if (!some_remain) throw Error("at least one topic must remain");
  edits.push_back("dropped " + described(*this, removed));
  dropped.topics = side_by_side(dropped.topics, columns_of(topics, removed));
  dropped.variational_topics =
      side_by_side(dropped.variational_topics, columns_of(variational_topics, removed));
  for (const auto j : removed) {
    dropped.ids.push_back(ids[j]);
    dropped.names.push_back(names[j]);
    dropped.prior.push_back(prior[j]);
    dropped.shares.push_back(shares[j]);
  }
  remove_topics(*this, removed);
}

void Model::renumber(const std::vector<std::int64_t>& new_ids, std::vector<std::string> new_names) {
  if (new_ids.size() != ids.size()) throw Error("each topic needs one id");
  decltype(seeds) moved;
  for (const auto& [id, rows] : seeds) moved[new_ids[position_of(id)]] = rows;
  seeds = std::move(moved);
  ids = new_ids;
  names = std::move(new_names);
  name_topics();
  Positions order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t j) { return ids[j]; });
  keep_topics(*this, order);
}

Model Model::with_dropped() const {
  Model whole = *this;
  if (dropped.ids.empty()) return whole;
  whole.dropped = {};
  whole.inverse.reset();
  whole.topics = side_by_side(topics, dropped.topics);
  whole.variational_topics = side_by_side(variational_topics, dropped.variational_topics);
  append(whole.ids, dropped.ids);
  append(whole.names, dropped.names);
  append(whole.prior, dropped.prior);
  append(whole.shares, dropped.shares);
  const std::size_t k = whole.topic_count();
  whole.anchors.resize(k, kNoAnchor);
  // What the dropped topics occurred with is not kept.
  whole.topic_cooccurrence = Table<double>(k, k);
  for (std::size_t i = 0; i < k; ++i) {
    if (i < topic_count()) {
      std::ranges::copy(topic_cooccurrence.row(i), whole.topic_cooccurrence.data(i));
    } else {
      whole.topic_cooccurrence(i, i) = whole.shares[i];
    }
  }
  rescale(whole);
  return whole;
}

}  // namespace killick
