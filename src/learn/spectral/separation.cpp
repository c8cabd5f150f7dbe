#include "learn/spectral/separation.h"

#include <algorithm>
#include <cmath>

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

}  // namespace

std::vector<double> anchor_separations(const Matrix& anchor_points, Workers& workers) {
  if (anchor_points.rows() == 1) return {1};
  const Table<double> gram = gram_matrix(anchor_points);
  std::vector<double> separations(gram.rows());
  workers.for_each(gram.rows(), [&](std::size_t j, std::size_t) {
    separations[j] = std::sqrt(squared_hull_distance(gram, j) / gram(j, j));
  });
  return separations;
}

}  // namespace killick
