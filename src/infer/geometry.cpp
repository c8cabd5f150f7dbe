#include "infer/geometry.h"

#include <cmath>
#include <numeric>

#include "kernels/dense.h"
#include "killick/model.h"

namespace killick {
namespace {

constexpr std::size_t kWordsInTask = 1024;
// A topic with less of its squared length in the null space is there only by rounding.
constexpr double kLeastNullShare = 1e-8;

}  // namespace

Geometry::Geometry(const Matrix& probabilities, Workers& workers)
    : topics(probabilities.cast<double>()), inverse_weights(probabilities.rows()) {
  const std::size_t k = topic_count();
  const auto sums = column_sums(probabilities);
  std::vector<double> roots(topics.rows());
  workers.for_ranges(topics.rows(), kWordsInTask,
                     [&](std::size_t begin, std::size_t end, std::size_t) {
                       for (std::size_t w = begin; w < end; ++w) {
                         const auto row = topics.row(w);
                         std::ranges::transform(row, sums, row.begin(), std::divides{});
                         if (emitted(probabilities.row(w)))
                           inverse_weights[w] = 1 / std::reduce(row.begin(), row.end());
                         roots[w] = std::sqrt(inverse_weights[w]);
                       }
                     });
  const Table<double> balanced = scale_rows(topics, roots, workers);
  gram = inner_products(view(balanced), view(balanced), workers);

  // G⁻¹ has the eigenvalues' reciprocals, so its size shows a small one at a fraction of their
  // cost.
  gram_inverse = inverse(gram);
  double size = 0;
  for (std::size_t j = 0; j < k; ++j) size += std::abs(gram_inverse(j, j));
  if (size < 1 / kLeastEigenvalue) return;

  const auto [values, vectors] = symmetric_eigen(gram);
  std::vector<double> null_shares(k);
  for (std::size_t null = k; null > 0 && values[null - 1] < kLeastEigenvalue; --null) {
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
