#include "learn/parents/ward.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace killick {
namespace {

constexpr double kLeastWeight = 1e-12;
constexpr int kMostSweeps = 20;

// What joining two groups adds, from their weights and the squared distance between their means.
double cost_of_joining(double first, double second, double squared_distance) {
  return first * second / (first + second) * squared_distance;
}

// Each point's group, by the number of one of its points.
std::vector<std::size_t> merged(Table<double> means, std::vector<double> weights,
                                std::size_t groups, Workers& workers) {
  const std::size_t points = weights.size();
  std::vector<std::size_t> group_of(points);
  std::iota(group_of.begin(), group_of.end(), 0);
  std::vector<std::size_t> left = group_of;
  std::vector<std::pair<double, std::size_t>> nearest(points);
  const auto find_nearest = [&](std::size_t i) {
    nearest[i] = {std::numeric_limits<double>::infinity(), i};
    for (const std::size_t j : left) {
      if (j == i) continue;
      const double distance = means(i, i) + means(j, j) - (2 * means(i, j));
      nearest[i] = std::min(nearest[i], {cost_of_joining(weights[i], weights[j], distance), j});
    }
  };
  std::ranges::for_each(left, find_nearest);
  while (left.size() > groups) {
    workers.poll();
    const std::size_t kept = std::ranges::min(left, {}, [&](std::size_t i) { return nearest[i]; });
    const std::size_t gone = nearest[kept].second;
    const double part = weights[gone] / (weights[kept] + weights[gone]);
    for (const auto j : left) means(kept, j) += part * (means(gone, j) - means(kept, j));
    for (const auto j : left) means(j, kept) += part * (means(j, gone) - means(j, kept));
    weights[kept] += weights[gone];
    std::ranges::replace(group_of, gone, kept);
    std::erase(left, gone);
    // A merged group is no nearer to a third than the nearer of its parts was.
    for (const std::size_t i : left) {
      if (i == kept || nearest[i].second == kept || nearest[i].second == gone) find_nearest(i);
    }
  }
  for (std::size_t& group : group_of) group = std::ranges::find(left, group) - left.begin();
  return group_of;
}

class Groups {
 public:
  Groups(const Table<double>& products, const std::vector<double>& weights, std::size_t groups)
      : products_(products),
        weights_(weights),
        toward_(groups, weights.size()),
        weight_(groups),
        square_(groups) {}

  // With a sign of −1, the point leaves.
  void add(std::size_t point, std::size_t group, double sign) {
    const double weight = sign * weights_[point];
    square_[group] += weight * ((2 * toward_(group, point)) + (weight * products_(point, point)));
    weight_[group] += weight;
    for (std::size_t i = 0; i < weights_.size(); ++i)
      toward_(group, i) += weight * products_(point, i);
  }

  [[nodiscard]] double cost(std::size_t point, std::size_t group) const {
    const double weight = std::max(weight_[group], kLeastWeight);
    const double distance = products_(point, point) - (2 * toward_(group, point) / weight) +
                            (square_[group] / (weight * weight));
    return cost_of_joining(weights_[point], weight, distance);
  }

  [[nodiscard]] double weight(std::size_t group) const { return weight_[group]; }

 private:
  const Table<double>& products_;
  const std::vector<double>& weights_;
  Table<double> toward_;  // The inner product of each group's weighted sum with each point,
  std::vector<double> weight_;
  std::vector<double> square_;  // and with itself.
};

}  // namespace

std::vector<std::size_t> ward_groups(const Table<double>& products, std::vector<double> weights,
                                     std::size_t groups, Workers& workers) {
  for (double& weight : weights) weight = std::max(weight, kLeastWeight);
  std::vector<std::size_t> group_of = merged(products, weights, groups, workers);
  Groups sums(products, weights, groups);
  for (std::size_t point = 0; point < weights.size(); ++point) sums.add(point, group_of[point], 1);
  bool has_moved = true;
  for (int sweep = 0; sweep < kMostSweeps && std::exchange(has_moved, false); ++sweep) {
    for (std::size_t point = 0; point < weights.size(); ++point) {
      workers.poll();
      const std::size_t own = group_of[point];
      if (std::ranges::count(group_of, own) == 1) continue;
      sums.add(point, own, -1);
      for (std::size_t group = 0; group < groups; ++group) {
        if (sums.cost(point, group) < sums.cost(point, group_of[point])) group_of[point] = group;
      }
      sums.add(point, group_of[point], 1);
      has_moved = has_moved || group_of[point] != own;
    }
  }
  std::vector<std::size_t> order(groups);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t group) { return std::pair(-sums.weight(group), group); });
  for (std::size_t& group : group_of) group = std::ranges::find(order, group) - order.begin();
  return group_of;
}

}  // namespace killick
