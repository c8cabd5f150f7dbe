#include "killick/topic_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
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
// Paths run through at most this many topics, and the others are first placed by their distances
// to those, which takes k³ out of the cost.
constexpr std::size_t kMostLandmarks = 500;
constexpr std::string_view kStage = "mapping topics";
// An axis with less than this squared spread is rounding.
constexpr double kLeastSpread = 1e-6;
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

std::vector<std::size_t> landmarks_among(std::size_t k) {
  std::vector<std::size_t> landmarks(std::min(k, kMostLandmarks));
  for (std::size_t i = 0; i < landmarks.size(); ++i) landmarks[i] = i * k / landmarks.size();
  return landmarks;
}

/// Floyd and Warshall's shortest paths, by way of the landmarks.
Table<double> distances_of(const Table<double>& lifts, const std::vector<std::size_t>& landmarks,
                           Workers& workers) {
  const std::size_t k = lifts.rows();
  Table<double> distances(k, k);
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t j = 0; j < k; ++j) {
      if (i != j) distances(i, j) = kNearest + (1 / (kLeastLift + lifts(i, j)));
    }
  }
  const auto shorten = [&](std::size_t from, std::size_t via) {
    const double* onward = distances.data(via);
    double* own = distances.data(from);
    const double first_leg = own[via];
    for (std::size_t j = 0; j < k; ++j) own[j] = std::min(own[j], first_leg + onward[j]);
  };
  for (const std::size_t via : landmarks) {
    workers.report(kStage, 0);
    for (const std::size_t from : landmarks) shorten(from, via);
  }
  workers.for_each(k, [&](std::size_t from, std::size_t worker) {
    if (worker == 0)
      workers.report(kStage, 0.5 * static_cast<double>(from) / static_cast<double>(k));
    if (std::ranges::binary_search(landmarks, from)) return;
    for (const std::size_t via : landmarks) shorten(from, via);
  });
  return distances;
}

Points classical_scaling(const Table<double>& distances, const std::vector<std::size_t>& landmarks,
                         Workers& workers) {
  const std::size_t k = distances.rows();
  const std::size_t count = landmarks.size();
  const auto size = static_cast<double>(count);
  Table<double> squares(k, count);
  for (std::size_t i = 0; i < k; ++i) {
    std::ranges::transform(landmarks, squares.data(i),
                           [&](std::size_t j) { return distances(i, j) * distances(i, j); });
  }
  const std::vector<double> sums = row_sums(squares);
  double mean = 0;
  for (const std::size_t landmark : landmarks) mean += sums[landmark];
  mean /= size * size;
  const auto inner_product = [&](std::size_t i, std::size_t j) {
    return (((sums[i] + sums[landmarks[j]]) / size) - mean - squares(i, j)) / 2;
  };
  Matrix gram(count, count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      gram(i, j) = static_cast<float>(inner_product(landmarks[i], j));
    }
  }

  const SymmetricEigen<float> eigen = symmetric_eigen(gram, workers);
  Random random(0);
  Points points(k);
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      double along = 0;
      for (std::size_t j = 0; j < count; ++j) along += inner_product(i, j) * eigen.vectors(j, axis);
      const double scaled = along / std::sqrt(std::max<double>(eigen.values[axis], kLeastSpread));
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
  Workers alone(1);
  return map_topics(topic_cooccurrence, alone);
}

TopicMap map_topics(const Table<double>& topic_cooccurrence, Workers& workers) {
  workers.report(kStage, 0);
  const std::size_t k = topic_cooccurrence.rows();
  if (topic_cooccurrence.columns() != k) throw Error("the topics' co-occurrence must be square");
  const Table<double> lifts = lifts_of(topic_cooccurrence);
  TopicMap map;
  for (std::size_t i = 0; i < k; ++i) map.neighbours.push_back(neighbours_in(lifts.row(i)));
  if (k < 3) {
    for (std::size_t i = 0; i < k; ++i) map.points.push_back({static_cast<double>(i), 0});
    return map;
  }
  const auto landmarks = landmarks_among(k);
  const Table<double> distances = distances_of(lifts, landmarks, workers);
  map.points = classical_scaling(distances, landmarks, workers);
  const std::size_t rounds = std::clamp(kMostWork / (k * k), kFewestRounds, kMostRounds);
  for (std::size_t round = 0; round < rounds; ++round) {
    workers.report(kStage,
                   std::midpoint(1.0, static_cast<double>(round) / static_cast<double>(rounds)));
    map.points = majorised(map.points, distances);
  }
  return map;
}

}  // namespace killick
