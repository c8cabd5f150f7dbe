// The topics in double precision, and the k × k matrix that says how alike they are.
//
// With p = A1 and C = diag(p)⁻¹A, row w of C is the chance of each topic given word w when all
// topics are equally likely, and G = AᵀC is the chance that a token of topic i is taken for topic
// j. G is symmetric with eigenvalues in [0, 1], and singular exactly when the topics are dependent.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// Below this an eigenvalue of G is taken for zero: single-precision topics cannot resolve it.
constexpr double kLeastEigenvalue = 1e-11;

struct Geometry {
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
