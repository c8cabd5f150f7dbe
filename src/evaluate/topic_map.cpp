#include "killick/topic_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "kernels/dense.h"
#include "killick/error.h"

namespace killick {
namespace {

using Points = std::vector<std::array<double, 2>>;

constexpr std::size_t kNeighbours = 3;
// Of the meetings that chance would give. It keeps topics that meet hardly anything from looking
// close by accident.
constexpr double kShrinkage = 0.05;
// A step is kNearest + 1 / (kLeastLift + lift) long, so that no topics overlap and none fly off.
constexpr double kNearest = 0.15;
constexpr double kLeastLift = 0.6;
// The width of the fixed noise that parts points which the scaling puts in the same place.
constexpr double kJitter = 0.035;
// A round of majorisation costs k², so a large model gets fewer.
constexpr std::size_t kFewestRounds = 10;
constexpr std::size_t kMostRounds = 300;
constexpr std::size_t kMostWork = 30'000'000;
// Keeps divisors above zero.
constexpr double kTiny = 1e-12;

std::vector<double> row_sums(const Table<double>& matrix) {
  std::vector<double> sums(matrix.rows());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = std::accumulate(matrix.row(i).begin(), matrix.row(i).end(), 0.0);
  }
  return sums;
}

Table<double> lifts_of(const Table<double>& joint) {
  Table<double> lifts = joint;
  for (std::size_t i = 0; i < joint.rows(); ++i) lifts(i, i) = 0;
  const std::vector<double> shares = row_sums(joint);
  const std::vector<double> meetings = row_sums(lifts);
  const double all = std::max(std::accumulate(meetings.begin(), meetings.end(), 0.0), kTiny);
  for (std::size_t i = 0; i < joint.rows(); ++i) {
    for (std::size_t j = 0; j < joint.rows(); ++j) {
      const double expected = meetings[i] * meetings[j] / all;
      lifts(i, j) /= expected + (kShrinkage * shares[i] * shares[j]) + kTiny;
    }
  }
  return lifts;
}

std::vector<std::size_t> neighbours_in(std::span<const double> lifts) {
  std::vector<std::size_t> found;
  for (std::size_t j = 0; j < lifts.size(); ++j) {
    if (lifts[j] > 1) found.push_back(j);
  }
  std::ranges::sort(found, {}, [&](std::size_t j) { return std::pair(-lifts[j], j); });
  found.resize(std::min(found.size(), kNeighbours));
  return found;
}

/// Floyd and Warshall's shortest paths.
Table<double> distances_of(const Table<double>& lifts) {
  const std::size_t k = lifts.rows();
  Table<double> distances(k, k);
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t j = 0; j < k; ++j) {
      if (i != j) distances(i, j) = kNearest + (1 / (kLeastLift + lifts(i, j)));
    }
  }
  for (std::size_t via = 0; via < k; ++via) {
    const double* onward = distances.data(via);
    for (std::size_t i = 0; i < k; ++i) {
      double* own = distances.data(i);
      const double first_leg = own[via];
      for (std::size_t j = 0; j < k; ++j) own[j] = std::min(own[j], first_leg + onward[j]);
    }
  }
  return distances;
}

Points classical_scaling(const Table<double>& distances) {
  const std::size_t k = distances.rows();
  const auto size = static_cast<double>(k);
  Table<double> squares = distances;
  for (std::size_t i = 0; i < k; ++i) {
    for (double& entry : squares.row(i)) entry *= entry;
  }
  const std::vector<double> sums = row_sums(squares);
  const double mean = std::accumulate(sums.begin(), sums.end(), 0.0) / (size * size);
  Matrix gram(k, k);
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t j = 0; j < k; ++j) {
      gram(i, j) = static_cast<float>((((sums[i] + sums[j]) / size) - mean - squares(i, j)) / 2);
    }
  }

  const SymmetricEigen<float> eigen = symmetric_eigen(gram);
  Random random(0);
  Points points(k);
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const double scaled = eigen.vectors(i, axis) * std::sqrt(std::abs(eigen.values[axis]));
      points[i][axis] = scaled + (kJitter * (random.uniform() - 0.5));
    }
  }
  return points;
}

/// Moves each point half way to the weighted mean of the places where the others want it.
Points majorised(const Points& points, const Table<double>& distances) {
  Points moved(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto [x, y] = points[i];
    double pulled_x = 0;
    double pulled_y = 0;
    double weights = 0;
    for (std::size_t j = 0; j < points.size(); ++j) {
      if (j == i) continue;
      const double wanted = distances(i, j);
      const double weight = 1 / (wanted * wanted * wanted);
      const double across = x - points[j][0];
      const double up = y - points[j][1];
      const double stretch = wanted / std::max(std::sqrt((across * across) + (up * up)), kTiny);
      pulled_x += weight * (points[j][0] + (stretch * across));
      pulled_y += weight * (points[j][1] + (stretch * up));
      weights += weight;
    }
    moved[i] = {std::midpoint(x, pulled_x / weights), std::midpoint(y, pulled_y / weights)};
  }
  return moved;
}

}  // namespace

TopicMap map_topics(const Table<double>& topic_cooccurrence) {
  const std::size_t k = topic_cooccurrence.rows();
  if (topic_cooccurrence.columns() != k) throw Error("the topics' co-occurrence must be square");
  const Table<double> lifts = lifts_of(topic_cooccurrence);
  TopicMap map;
  for (std::size_t i = 0; i < k; ++i) map.neighbours.push_back(neighbours_in(lifts.row(i)));
  if (k < 3) {
    for (std::size_t i = 0; i < k; ++i) map.points.push_back({static_cast<double>(i), 0});
    return map;
  }
  const Table<double> distances = distances_of(lifts);
  map.points = classical_scaling(distances);
  const std::size_t rounds = std::clamp(kMostWork / (k * k), kFewestRounds, kMostRounds);
  for (std::size_t round = 0; round < rounds; ++round)
    map.points = majorised(map.points, distances);
  return map;
}

}  // namespace killick
