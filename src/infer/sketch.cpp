#include "infer/sketch.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "kernels/dispatch.h"
#include "killick/model.h"

namespace killick {
namespace {

using kernels::SparseEntry;

// With fewer topics, or more entries, dense products are as fast.
constexpr std::size_t kLeastTopics = 128;
constexpr std::size_t kLeastSaving = 3;
// An entry is kept if it is above the floor by this part of an even share, 1/k. Twice as much
// saves a sixth of the entries, and leaves a fifth of the inverse's rows too far off to be
// polished.
constexpr double kLeastExcess = 0.05;
// A topic's floor is a low quantile of its entries in a sample of the words.
constexpr std::size_t kSampledWords = 256;
constexpr std::size_t kPartBelowFloor = 8;
constexpr std::size_t kWordsInTask = 256;

std::vector<float> floor_of(const Matrix& topics) {
  std::vector<std::size_t> sample;
  for (std::size_t w = 0; w < topics.rows(); w += (topics.rows() / kSampledWords) + 1) {
    if (emitted(topics.row(w))) sample.push_back(w);
  }
  std::vector<float> floor(topics.columns());
  std::vector<float> column(sample.size());
  for (std::size_t j = 0; j < floor.size() && !sample.empty(); ++j) {
    std::ranges::transform(sample, column.begin(), [&](std::size_t w) { return topics(w, j); });
    const auto low = column.begin() + static_cast<std::ptrdiff_t>(column.size() / kPartBelowFloor);
    std::ranges::nth_element(column, low);
    floor[j] = emitted({&*low, 1}) ? *low : 0;
  }
  const float total = std::reduce(floor.begin(), floor.end());
  for (float& entry : floor) entry = entry > 0 ? entry / total : 0;
  return floor;
}

std::vector<SparseEntry> entries_of(std::span<const float> row, float total,
                                    const std::vector<float>& floor) {
  const auto k = static_cast<std::uint32_t>(row.size());
  float height = total;
  for (std::uint32_t j = 0; j < k; ++j) {
    if (row[j] < height * floor[j]) height = row[j] / floor[j];
  }
  const auto least = static_cast<float>(kLeastExcess * total / k);
  std::vector<SparseEntry> entries;
  double rest = 0;
  double floor_of_rest = 0;
  for (std::uint32_t j = 0; j < k; ++j) {
    if (row[j] - (height * floor[j]) > least) {
      entries.push_back({.topic = j, .value = row[j] / total});
    } else {
      rest += row[j] / total;
      floor_of_rest += floor[j];
    }
  }
  const auto level = static_cast<float>(floor_of_rest > 0 ? rest / floor_of_rest : 0);
  for (SparseEntry& entry : entries) entry.value -= level * floor[entry.topic];
  while ((entries.size() + 1) % kernels::kSparseGroup != 0) {
    entries.push_back({.topic = k, .value = 0});
  }
  entries.push_back({.topic = k, .value = level});
  return entries;
}

}  // namespace

std::optional<Sketch> Sketch::of(const Matrix& topics, Workers& workers) {
  if (topics.columns() < kLeastTopics) return {};
  Sketch sketch;
  sketch.floor_ = floor_of(topics);
  sketch.totals_.resize(topics.rows());
  std::vector<std::vector<SparseEntry>> rows(topics.rows());
  workers.for_ranges(rows.size(), kWordsInTask,
                     [&](std::size_t begin, std::size_t end, std::size_t) {
                       for (std::size_t w = begin; w < end; ++w) {
                         const auto row = topics.row(w);
                         if (!emitted(row)) continue;
                         sketch.totals_[w] = std::reduce(row.begin(), row.end());
                         rows[w] = entries_of(row, sketch.totals_[w], sketch.floor_);
                       }
                     });
  std::size_t entries = 0;
  for (const auto& row : rows) entries += row.size();
  if (kLeastSaving * entries > topics.rows() * topics.columns() ||
      entries > std::numeric_limits<std::uint32_t>::max()) {
    return {};
  }
  sketch.entries_.reserve(entries);
  for (const auto& row : rows) {
    sketch.entries_.insert(sketch.entries_.end(), row.begin(), row.end());
    sketch.starts_.push_back(static_cast<std::uint32_t>(sketch.entries_.size()));
  }
  sketch.index_by_topic();
  return sketch;
}

void Sketch::index_by_topic() {
  by_topic_.resize(floor_.size() + 1);
  for (std::uint32_t w = 0; w < totals_.size(); ++w) {
    for (std::uint32_t at = starts_[w]; at < starts_[w + 1]; ++at) {
      if (entries_[at].value == 0) continue;
      by_topic_[entries_[at].topic].push_back({.word = w, .entry = at});
    }
  }
}

kernels::SparseRows Sketch::rows() const {
  return {.starts = starts_.data(), .entries = entries_.data()};
}

std::size_t Sketch::place_of(std::size_t i, std::size_t j) const {
  return (i * by_topic_.size()) - (i * (i + 1) / 2) + j;
}

void Sketch::sum_products(const Matrix& weights, const std::function<void()>& poll,
                          Matrix& sums) const {
  const std::size_t k = floor_.size();
  sums.reshape(place_of(k, k) + 1, kernels::kInverseLanes);
  Matrix row(k + 1, kernels::kInverseLanes);
  for (std::size_t i = 0; i <= k; ++i) {
    std::fill(row.data(), row.data(k + 1), 0);
    kernels::active().add_sparse_products(rows(), by_topic_[i].data(), by_topic_[i].size(),
                                          weights.data(), row.data());
    std::copy(row.data(i), row.data(k + 1), sums.data(place_of(i, i)));
    poll();
  }
}

void Sketch::unpack(const Matrix& sums, std::size_t lane, Table<double>& gram) const {
  const std::size_t k = floor_.size();
  gram.reshape(k, k);
  std::vector<double> with_floor(k);
  for (std::size_t j = 0; j < k; ++j) {
    with_floor[j] = sums(place_of(j, k), lane) + (0.5 * floor_[j] * sums(place_of(k, k), lane));
  }
  for (std::size_t i = 0; i < k; ++i) {
    const float* row = sums.data(place_of(i, 0)) + lane;
    double* out = gram.data(i);
    for (std::size_t j = i; j < k; ++j) {
      out[j] = row[j * kernels::kInverseLanes] + (floor_[i] * with_floor[j]) +
               (floor_[j] * with_floor[i]);
    }
  }
}

}  // namespace killick
