#include "infer/geometry.h"

#include <cmath>
#include <numeric>
#include <string>

#include "infer/cholesky.h"
#include "infer/spectrum.h"
#include "infer/wide_products.h"
#include "kernels/dense.h"
#include "killick/error.h"
#include "killick/model.h"

namespace killick {
namespace {

constexpr std::size_t kWordsInTask = 1024;
// A topic with less of its squared length in the null space is there only by rounding.
constexpr double kLeastNullShare = 1e-8;

}  // namespace

void check_few_enough_to_invert(std::size_t topics, std::string_view what) {
  if (topics <= kMostTopicsToInvert) return;
  throw Error(std::string(what) + " are limited to " + std::to_string(kMostTopicsToInvert) +
              " topics, and this model has " + std::to_string(topics) +
              "; fit one with fewer. Labels and the method auto work with any number");
}

Geometry::Geometry(const Matrix& probabilities, Workers& workers)
    : inverse_weights(probabilities.rows()) {
  const std::size_t k = probabilities.columns();
  check_few_enough_to_invert(k, "bounds, diagnoses and the methods that invert the topics");
  topics = Table<double>(probabilities.rows(), k);
  const auto sums = column_sums(probabilities);
  std::vector<double> roots(topics.rows());
  workers.for_ranges(
      topics.rows(), kWordsInTask, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t w = begin; w < end; ++w) {
          const auto row = topics.row(w);
          std::ranges::transform(probabilities.row(w), sums, row.begin(), std::divides{});
          if (emitted(probabilities.row(w)))
            inverse_weights[w] = 1 / std::reduce(row.begin(), row.end());
          roots[w] = std::sqrt(inverse_weights[w]);
        }
      });
  gram = gram_of(view(scale_rows(topics, roots, workers)), workers);

  // G⁻¹ has the eigenvalues' reciprocals, so its size shows a small one at a fraction of their
  // cost.
  gram_inverse = inverse_of_gram(gram, workers);
  double size = 0;
  for (std::size_t j = 0; j < gram_inverse.rows(); ++j) size += gram_inverse(j, j);
  if (size > 0 && size < 1 / kLeastEigenvalue) return;

  const auto [values, vectors] = spectrum_of(gram, workers);
  std::vector<double> null_shares(k);
  for (std::size_t null = k; null > 0 && values[null - 1] < kLeastEigenvalue; --null) {
    workers.poll();
    for (std::size_t i = 0; i < k; ++i) {
      const double entry = vectors(i, null - 1);
      null_shares[i] += entry * entry;
      for (std::size_t j = 0; j < k; ++j) {
        gram(i, j) -= values[null - 1] * entry * vectors(j, null - 1);
      }
    }
  }
  for (std::size_t j = 0; j < k; ++j) {
    if (null_shares[j] > kLeastNullShare) dependent.push_back(j);
  }
  if (!dependent.empty()) gram_inverse = {};
}

}  // namespace killick
