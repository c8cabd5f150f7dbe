// Estimates how many eigenvalues of a symmetric operator lie above a level, without finding them.
//
// For a vector z of random signs, zᵀ f(M) z is an unbiased estimate of Σ f(λ). A few dozen Lanczos
// steps from z give a Gauss quadrature for it, whose nodes are Ritz values and whose weights say
// how many eigenvalues each stands for. The cost does not depend on how many are counted.
#pragma once

#include <cstddef>
#include <vector>

#include "learn/spectral/eigensolver.h"

namespace killick {

class EigenvalueCounts {
 public:
  /// `known` has the leading eigenvectors in its columns. They are projected out, so that the steps
  /// are spent on the rest. Each step is one product with a narrow block.
  EigenvalueCounts(const SymmetricOperator& apply, const Matrix& known, std::size_t steps,
                   Workers& workers);

  /// For a level below the known eigenvalues, which are included.
  [[nodiscard]] double above(double level) const;

 private:
  // A node's eigenvalues are taken to lie evenly around it, halfway to the nearer of its
  // neighbours. Evenly spaced nodes thus leave no gap, and a real gap stays empty.
  struct Node {
    double value;
    double reach;
    double eigenvalues;
  };

  void add_nodes(const Table<double>& tridiagonal, double eigenvalues, Workers& workers);

  double known_;
  std::vector<Node> nodes_;
};

}  // namespace killick
