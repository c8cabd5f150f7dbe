// The topics in double precision, and the k × k matrix that says how alike they are.
//
// With p = A1 and C = diag(p)⁻¹A, row w of C is the chance of each topic given word w when all
// topics are equally likely, and G = AᵀC is the chance that a token of topic i is taken for topic
// j. G is symmetric with eigenvalues in [0, 1], and singular exactly when the topics are dependent.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// Below this an eigenvalue of G is taken for zero: single-precision topics cannot resolve it.
constexpr double kLeastEigenvalue = 1e-11;

/// An inverse takes minutes and gigabytes at this many topics, and both grow with k² or faster.
constexpr std::size_t kMostTopicsToInvert = 2000;

/// Throws Error if there are more. `what` names the work, as in "standard errors".
void check_few_enough_to_invert(std::size_t topics, std::string_view what);

struct Geometry {
  /// Throws Error for more than kMostTopicsToInvert topics.
  Geometry(const Matrix& probabilities, Workers& workers);

  [[nodiscard]] std::size_t topic_count() const { return topics.columns(); }

  Table<double> topics;                 // A, each column summing to 1.
  std::vector<double> inverse_weights;  // 1 / p, or 0 for a word that no topic emits.
  Table<double> gram;                   // G
  Table<double> gram_inverse;           // Empty if the topics are dependent.
  /// The positions of the topics that some mixture of the others equals.
  std::vector<std::size_t> dependent;
};

}  // namespace killick
