#include "infer/uncertainty.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/dense.h"
#include "kernels/dispatch.h"
#include "kernels/views.h"

namespace killick {
namespace {

// Each share is raised to this many tokens' worth, so that no topic counts as surely absent.
constexpr double kLeastTokens = 0.5;
// This much of the diagonal is rounding. Adding it gives dependent topics a huge variance in place
// of none.
constexpr double kRidge = 1e-6;

Table<double> fisher_information(const Matrix& topics, const Matrix& point) {
  constexpr std::size_t kTile = 256;
  const std::size_t k = topics.columns();
  Matrix scaled(kTile, k);
  Matrix information(k, k);
  std::vector<float> chances(kTile);
  for (std::size_t first = 0; first < topics.rows(); first += kTile) {
    auto tile = view(scaled);
    tile.rows = std::min(kTile, topics.rows() - first);
    kernels::active().dot_rows(kernels::rows_of(topics, first), tile.rows, point.data(),
                               chances.data());
    for (std::size_t i = 0; i < tile.rows; ++i) {
      const float scale = chances[i] > 0 ? 1 / std::sqrt(chances[i]) : 0;
      std::ranges::transform(topics.row(first + i), scaled.data(i),
                             [&](float a) { return scale * a; });
    }
    add_upper_gram(tile, information);
  }
  auto result = information.cast<double>();
  symmetrise(result);
  return result;
}

}  // namespace

void standard_errors(const Matrix& topics, std::span<const double> proportions, double tokens,
                     std::span<double> out) {
  const std::size_t k = out.size();
  std::ranges::fill(out, k == 1 ? 0 : kLargestStandardError);
  if (tokens == 0 || k == 1) return;
  Matrix point(1, k);
  std::ranges::transform(proportions, point.data(), [&](double share) {
    return static_cast<float>(std::min(std::max(share, kLeastTokens / tokens), 1.0));
  });
  Table<double> information = fisher_information(topics, point);
  for (std::size_t j = 0; j < k; ++j) information(j, j) *= 1 + kRidge;
  const Table<double> covariance = inverse(information);
  // Q⁻¹1 is x. Taking it from Q as rounded lets the errors cancel when a share is near 1.
  std::vector<double> shares(k);
  for (std::size_t j = 0; j < k; ++j)
    shares[j] = std::reduce(covariance.data(j), covariance.data(j) + k);
  const double total = std::reduce(shares.begin(), shares.end());
  for (std::size_t j = 0; j < k; ++j) {
    const double variance = (covariance(j, j) - (shares[j] * shares[j] / total)) / tokens;
    if (variance >= 0) out[j] = std::min(std::sqrt(variance), kLargestStandardError);
  }
}

}  // namespace killick
