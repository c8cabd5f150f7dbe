#include "learn/spectral/spread.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/dense.h"
#include "learn/spectral/anchors.h"

namespace killick {
namespace {

constexpr std::size_t kGrain = 64;

float squared_length(std::span<const float> row) {
  return std::inner_product(row.begin(), row.end(), row.begin(), 0.0F);
}

Matrix centred(Matrix points, const std::vector<double>& centre) {
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t j = 0; j < centre.size(); ++j) points(i, j) -= static_cast<float>(centre[j]);
  }
  return points;
}

Matrix directions(Matrix points, const std::vector<double>& centre, Workers& workers) {
  constexpr double kNoLength = 1e-12;
  points = centred(std::move(points), centre);
  std::vector<double> scales(points.rows());
  for (std::size_t i = 0; i < scales.size(); ++i) {
    scales[i] = 1 / std::sqrt(squared_length(points.row(i)) + kNoLength);
  }
  return scale_rows(std::move(points), scales, workers);
}

// Turns a word's cosines into its shares.
void share_out(std::span<float> row, std::size_t squarings) {
  constexpr float kNegligible = 1e-3F;  // Beside the largest. Less would end in subnormal numbers.
  const float largest = *std::ranges::max_element(row);
  if (largest <= 0) {
    std::ranges::fill(row, 1 / static_cast<float>(row.size()));
    return;
  }
  const float least =
      largest * std::pow(kNegligible, std::ldexp(1.0F, -static_cast<int>(squarings)));
  for (float& x : row) x = x < least ? 0 : x / largest;
  for (std::size_t i = 0; i < squarings; ++i) {
    for (float& x : row) x *= x;
  }
  const float scale = 1 / std::reduce(row.begin(), row.end());
  for (float& x : row) x *= scale;
}

}  // namespace

void spread_anchors(const Matrix& points, const std::vector<double>& centre,
                    const std::vector<std::size_t>& candidates, Matrix shrunk, std::size_t count,
                    std::vector<std::size_t>& anchors, Workers& workers) {
  constexpr float kTaken = -1;
  shrunk = centred(std::move(shrunk), centre);
  std::vector<float> lengths(candidates.size());  // Squared, as are the distances.
  for (std::size_t i = 0; i < lengths.size(); ++i) lengths[i] = squared_length(shrunk.row(i));
  std::vector<float> distances = lengths;
  std::vector<float> along(candidates.size());
  for (std::size_t j = 0; j < count; ++j) {
    if (j == anchors.size()) {
      const auto farthest = std::ranges::max_element(distances);
      if (farthest == distances.end() || *farthest == kTaken) return;
      anchors.push_back(candidates[farthest - distances.begin()]);
    }
    const Matrix ray = directions(select_rows(points, {anchors[j]}), centre, workers);
    dot_with_rows(shrunk, ray, along, workers);
    for (std::size_t i = 0; i < distances.size(); ++i) {
      const float ahead = std::max(along[i], 0.0F);
      const float distance = std::max(lengths[i] - (ahead * ahead), 0.0F);
      distances[i] = candidates[i] == anchors[j] ? kTaken : std::min(distances[i], distance);
    }
  }
}

Matrix memberships_by_direction(const Matrix& points, const std::vector<double>& centre,
                                const std::vector<std::size_t>& anchors, const Tuning& tuning,
                                Workers& workers) {
  const Matrix words = directions(points, centre, workers);
  Matrix memberships = product(view(words), select_rows(words, anchors).transposed(), workers);
  workers.for_ranges(words.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t w = begin; w < end; ++w)
      share_out(memberships.row(w), tuning.cosine_squarings);
  });
  give_anchors_to_their_topics(anchors, memberships);
  return memberships;
}

}  // namespace killick
