#include "infer/intervals.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "infer/geometry.h"
#include "infer/linear_estimator.h"
#include "infer/wide_products.h"
#include "kernels/sums.h"

namespace killick {
namespace {

// A word that repeats brings related words with it, such as its plural or the rest of a name, and s
// cannot see that their surpluses agree. On posts, papers and reviews, a weight of 1 left up to
// 0.8% of the certain topics with next to no share, and 2 left none.
constexpr double kRepeatWeight = 2;

// One document of independent draws in a thousand may be called a misfit.
constexpr double kMisfitConfidence = 0.999;

// What is left of a topic is only rounding if it has less than this part of its squared length.
constexpr double kLeastPivot = 1e-12;

// Σ_w y_w · (row w of the table), in double precision.
template <class T>
std::vector<double> weighted_row_sum(const Table<T>& table, const kernels::Document& document) {
  std::vector<double> sum(table.columns());
  for (std::size_t i = 0; i < document.size; ++i) {
    const double count = document.counts[i];
    const T* row = table.data(document.words[i]);
    for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += count * row[j];
  }
  return sum;
}

}  // namespace

double hoeffding_factor(std::size_t topics, double confidence) {
  return 2 * std::log(2 * static_cast<double>(topics) / (1 - confidence));
}

Intervals::Intervals(const Model& model, const Inverse& inverse, const InferOptions& options,
                     Workers& workers)
    : topics_(model.topics),
      inverse_(inverse),
      bound_(options.bound),
      confidence_(options.confidence) {
  if (bound_ == Bound::kTheorem) return;
  basis_.factor(gram_of(view(model.topics.cast<double>()), workers), kLeastPivot,
                [&] { workers.poll(); });
  // A δ above zero is chosen where every unbiased inverse is huge, and C would undo its gain.
  if (inverse.delta > 0) return;
  const Geometry geometry(model.topics, workers);
  if (geometry.dependent.empty()) {
    second_inverse_ = least_squares_inverse(geometry, Method::kLinear, workers);
  }
}

std::vector<double> Intervals::centres(const kernels::Document& document, double tokens) const {
  std::vector<double> result = weighted_row_sum(inverse_.matrix, document);
  if (tokens == 0) return result;
  for (double& centre : result) centre /= tokens;
  return result;
}

void Intervals::bound(const kernels::Document& document, double tokens,
                      std::span<const double> centres, std::span<double> low,
                      std::span<double> high) const {
  const std::size_t k = centres.size();
  std::ranges::fill(low, k == 1 ? 1 : 0);
  std::ranges::fill(high, 1);
  if (tokens == 0 || k == 1) return;
  double variance = tokens;
  if (bound_ == Bound::kRepeats) {
    variance += kRepeatWeight * std::max(unexplained(document) - tokens, 0.0);
  }
  const std::vector<double> radius = radii(tokens, variance, confidence_);
  for (std::size_t j = 0; j < k; ++j) {
    low[j] = centres[j] - radius[j];
    high[j] = centres[j] + radius[j];
  }
  if (second_inverse_.rows() > 0) cover_second_estimate(document, tokens, variance, low, high);
  for (std::size_t j = 0; j < k; ++j) {
    low[j] = std::clamp(low[j], 0.0, 1.0);
    high[j] = std::clamp(high[j], 0.0, 1.0);
  }
}

void Intervals::cover_second_estimate(const kernels::Document& document, double tokens,
                                      double variance, std::span<double> low,
                                      std::span<double> high) const {
  const std::size_t k = low.size();
  std::vector<double> means(k);
  std::vector<double> mean_squares(k);
  for (std::size_t i = 0; i < document.size; ++i) {
    const double frequency = document.counts[i] / tokens;
    const double* row = second_inverse_.data(document.words[i]);
    for (std::size_t j = 0; j < k; ++j) {
      means[j] += frequency * row[j];
      mean_squares[j] += frequency * row[j] * row[j];
    }
  }
  const double rate = std::sqrt(hoeffding_factor(1, confidence_) * variance) / tokens;
  for (std::size_t j = 0; j < k; ++j) {
    const double deviation = std::sqrt(std::max(mean_squares[j] - (means[j] * means[j]), 0.0));
    low[j] = std::min(low[j], means[j] - (deviation * rate));
    high[j] = std::max(high[j], means[j] + (deviation * rate));
  }
}

bool Intervals::is_misfit(double tokens, std::span<const double> centres,
                          std::span<const double> estimate) const {
  if (tokens == 0 || centres.size() == 1) return false;
  const std::vector<double> radius = radii(tokens, tokens, kMisfitConfidence);
  for (std::size_t j = 0; j < centres.size(); ++j) {
    if (std::abs(centres[j] - estimate[j]) > radius[j]) return true;
  }
  return false;
}

// By Pythagoras, s is ‖y‖² less the squares of y's coordinates in the basis.
double Intervals::unexplained(const kernels::Document& document) const {
  double squares = 0;
  for (std::size_t i = 0; i < document.size; ++i) {
    const double count = document.counts[i];
    squares += count * count;
  }
  const std::vector<double> overlaps = weighted_row_sum(topics_, document);
  for (std::size_t i = 0; i < overlaps.size(); ++i) {
    const double coordinate = dot(basis_.row(i), overlaps);
    squares -= coordinate * coordinate;
  }
  return squares;
}

std::vector<double> Intervals::radii(double tokens, double variance, double confidence) const {
  const std::size_t k = topics_.columns();
  const double bias = std::max(inverse_.delta, inverse_.bias);
  const double rate = std::sqrt(hoeffding_factor(k, confidence) * variance) / tokens;
  std::vector<double> result(k);
  for (std::size_t j = 0; j < k; ++j) result[j] = bias + (inverse_.upper[j] * rate);
  return result;
}

}  // namespace killick
