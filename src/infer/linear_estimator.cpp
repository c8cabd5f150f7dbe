#include "infer/linear_estimator.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "infer/cholesky.h"
#include "infer/dependence.h"
#include "infer/wide_products.h"
#include "kernels/dense.h"
#include "kernels/dispatch.h"
#include "kernels/views.h"
#include "killick/error.h"

namespace killick {
namespace {

// The theorem's threshold is too cautious to keep much, so the paper's experiments divide it by
// this.
constexpr double kExperimentsDivisor = 4.5;

}  // namespace

Table<double> least_squares_inverse(const Geometry& geometry, Method method, Workers& workers) {
  const auto topics = view(geometry.topics);
  if (method == Method::kPseudoinverse) {
    const Table<double> gram_inverse = inverse_of_gram(gram_of(topics, workers), workers);
    if (gram_inverse.rows() == 0) {
      throw Error(ErrorCode::kDependentTopics,
                  "the topics are too nearly dependent for pseudoinverse; use the method linear",
                  "method");
    }
    return product(topics, gram_inverse, workers);
  }
  return scale_rows(product(topics, geometry.gram_inverse, workers), geometry.inverse_weights,
                    workers);
}

LinearEstimator::LinearEstimator(const Inverse& inverse, const InferOptions& options)
    : options_(options), matrix_(inverse.matrix.cast<float>()) {
  const double divisor = options.threshold == Threshold::kPractical ? kExperimentsDivisor : 1;
  slopes_.assign(matrix_.columns(), 2 * std::ranges::max(inverse.upper) / divisor);
  offset_ = inverse.delta / divisor;
}

LinearEstimator::LinearEstimator(const Model& model, const InferOptions& options, Workers& workers)
    : options_(options), slopes_(model.topics.columns()) {
  workers.report("inferring", 0);
  const Geometry geometry(model.topics, workers);
  check_invertible(model.records, geometry, 0, workers);
  matrix_ = least_squares_inverse(geometry, options.method, workers).cast<float>();
  double largest = 0;
  for (std::size_t w = 0; w < matrix_.rows(); ++w) {
    if (geometry.inverse_weights[w] == 0) continue;
    const double chance = 1 / (geometry.inverse_weights[w] * static_cast<double>(slopes_.size()));
    for (std::size_t j = 0; j < slopes_.size(); ++j) {
      const double entry = matrix_(w, j);
      slopes_[j] += chance * entry * entry;
      largest = std::max(largest, std::abs(entry));
    }
  }
  for (double& slope : slopes_) {
    slope = options.threshold == Threshold::kPractical ? std::sqrt(slope) : 2 * largest;
  }
}

void LinearEstimator::keep_large_entries(double tokens, std::span<double> entries) const {
  const std::size_t k = entries.size();
  if (options_.top > 0) {
    std::vector<std::size_t> order(k);
    std::iota(order.begin(), order.end(), 0);
    const auto last = order.begin() + static_cast<std::ptrdiff_t>(std::min(options_.top, k));
    std::ranges::nth_element(order, last, {},
                             [&](std::size_t j) { return std::pair(-entries[j], j); });
    std::for_each(last, order.end(), [&](std::size_t j) { entries[j] = 0; });
  } else if (options_.threshold != Threshold::kNone) {
    const double rate = std::sqrt(std::log(static_cast<double>(k)) / tokens);
    for (std::size_t j = 0; j < k; ++j) {
      entries[j] = entries[j] < (slopes_[j] * rate) + offset_ ? 0 : entries[j];
    }
  }
}

// Fetching B is the whole cost, so long documents share each block of it while it is in the cache.
// Whether a document is summed in blocks depends on its own size alone.
Matrix LinearEstimator::apply(const Counts& counts, std::size_t begin, std::size_t end) const {
  constexpr std::size_t kBlockEntries = 65536;    // 256 KB, which fits a second-level cache.
  constexpr std::size_t kLeastWordsInBlock = 32;  // Fewer do not repay a call for each block.
  const std::size_t block = kBlockEntries / matrix_.stride();
  const auto gather = kernels::active().gather;
  Matrix sums(end - begin, matrix_.columns());
  std::vector<std::pair<kernels::Document, std::span<float>>> unfinished;
  for (std::size_t d = begin; d < end; ++d) {
    const kernels::Document document = kernels::document_of(counts, d);
    if (document.size * block < kLeastWordsInBlock * matrix_.rows()) {
      gather(document, kernels::rows_of(matrix_), sums.data(d - begin));
    } else {
      unfinished.emplace_back(document, sums.row(d - begin));
    }
  }
  Matrix part(1, matrix_.columns());
  for (std::size_t first = 0; first < matrix_.rows(); first += block) {
    for (auto& [rest, sum] : unfinished) {
      const std::size_t size =
          std::find_if(rest.words, rest.words + rest.size,
                       [&](std::uint32_t word) { return word >= first + block; }) -
          rest.words;
      gather({.words = rest.words, .counts = rest.counts, .size = size}, kernels::rows_of(matrix_),
             part.data());
      std::ranges::transform(sum, part.row(0), sum.begin(), std::plus{});
      rest = {.words = rest.words + size, .counts = rest.counts + size, .size = rest.size - size};
    }
  }
  return sums;
}

void LinearEstimator::estimate(std::span<const float> sums, double tokens,
                               std::span<double> out) const {
  std::ranges::transform(sums, out.begin(), [&](float sum) { return sum / tokens; });
  keep_large_entries(tokens, out);
  if (!options_.normalise) return;
  for (double& x : out) x = std::max(x, 0.0);
  const double total = std::reduce(out.begin(), out.end());
  if (total > 0) {
    for (double& x : out) x /= total;
  } else {
    out[std::ranges::max_element(sums) - sums.begin()] = 1;
  }
}

}  // namespace killick
