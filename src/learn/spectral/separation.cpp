#include "learn/spectral/separation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "learn/spectral/anchors.h"
#include "learn/spectral/recovery.h"

namespace killick {
namespace {

// The squared distance from anchor j to the hull of the others, by pairwise Frank–Wolfe steps.
double squared_hull_distance(const Table<double>& gram, std::size_t j) {
  // The distance is only shown, so three digits are enough.
  constexpr double kRelativeGap = 1e-3;
  constexpr std::size_t kMaxStepsPerAnchor = 20;
  const std::size_t k = gram.rows();
  const std::size_t first = j == 0 ? 1 : 0;
  std::vector<double> weights(k);
  weights[first] = 1;
  std::vector<double> gradient(k);
  for (std::size_t i = 0; i < k; ++i) gradient[i] = gram(first, i) - gram(j, i);
  double distance = gradient[first] - gradient[j];
  for (std::size_t iteration = 0; iteration < kMaxStepsPerAnchor * k; ++iteration) {
    std::size_t toward = first;
    std::size_t away = k;
    for (std::size_t i = 0; i < k; ++i) {
      if (i != j && gradient[i] < gradient[toward]) toward = i;
      if (weights[i] > 0 && (away == k || gradient[i] > gradient[away])) away = i;
    }
    const double gap = gradient[away] - gradient[toward];
    if (gap <= kRelativeGap * distance) break;
    const double curvature = gram(toward, toward) - (2 * gram(toward, away)) + gram(away, away);
    const double moved = std::min(weights[away], gap / curvature);
    weights[toward] += moved;
    weights[away] -= moved;
    distance += moved * ((moved * curvature) - (2 * gap));
    for (std::size_t i = 0; i < k; ++i) gradient[i] += moved * (gram(toward, i) - gram(away, i));
  }
  return std::max(distance, 0.0);
}

double separation(const Table<double>& gram, std::size_t j) {
  return gram(j, j) > 0 ? std::sqrt(squared_hull_distance(gram, j) / gram(j, j)) : 0;
}

// Anchor j, and then the others that are nearest to it in angle.
Matrix with_neighbours(const Matrix& points, const std::vector<float>& lengths, std::size_t j) {
  constexpr std::ptrdiff_t kNeighbours = 15;
  Workers alone(1);
  std::vector<float> along(points.rows());
  dot_with_rows(points, select_rows(points, {j}), along, alone);
  for (std::size_t i = 0; i < along.size(); ++i) along[i] /= lengths[i];
  std::vector<std::size_t> order(points.rows());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[0], order[j]);
  const auto last = order.begin() + std::min(kNeighbours + 1, std::ssize(order));
  std::ranges::partial_sort(order.begin() + 1, last, order.end(), {},
                            [&](std::size_t i) { return std::pair(-along[i], i); });
  return select_rows(points, {order.begin(), last});
}

std::vector<double> separations_from_neighbours(const Matrix& points, Workers& workers) {
  constexpr float kNoLength = 1e-12F;
  std::vector<float> lengths(points.rows());
  for (std::size_t j = 0; j < lengths.size(); ++j) {
    const auto row = points.row(j);
    lengths[j] = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), kNoLength));
  }
  std::vector<double> separations(points.rows());
  workers.for_each(points.rows(), [&](std::size_t j, std::size_t) {
    Workers alone(1);
    separations[j] = separation(gram_matrix(with_neighbours(points, lengths, j), alone), 0);
  });
  return separations;
}

}  // namespace

std::vector<double> anchor_separations(const Matrix& anchor_points, Workers& workers) {
  if (anchor_points.rows() == 1) return {1};
  if (anchor_points.rows() > anchor_points.columns()) {
    return separations_from_neighbours(anchor_points, workers);
  }
  const Table<double> gram = gram_matrix(anchor_points, workers);
  std::vector<double> separations(gram.rows());
  workers.for_each(gram.rows(),
                   [&](std::size_t j, std::size_t) { separations[j] = separation(gram, j); });
  return separations;
}

}  // namespace killick
