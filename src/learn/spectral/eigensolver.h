// The algebraically largest eigenpairs of a symmetric operator M of norm at most about 1, by block
// Lanczos with full reorthogonalisation and thick restarts.
//
// The orthonormal basis B and the block W that will extend it satisfy M B = B H + W R Eᵀ, where E
// picks B's last block. An eigenpair (θ, y) of the small matrix H therefore gives a Ritz pair
// (θ, B y) whose residual is ‖R Eᵀ y‖, known without applying M. A restart keeps the leading Ritz
// vectors, so the basis never grows past about three times the number of pairs wanted.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "killick/table.h"
#include "killick/tuning.h"
#include "killick/workers.h"

namespace killick {

/// Sets the first `dimension` rows of `out` to M times those of `in`. The two have one shape.
using SymmetricOperator = std::function<void(const Matrix& in, Matrix& out)>;

struct EigenOptions {
  /// The residual allowed, relative to the largest eigenvalue left out.
  double tolerance = Tuning{}.eigen_tolerance;
  std::size_t max_restarts = Tuning{}.max_restarts;
  /// Of a block's row, in cache lines. Wider blocks need fewer passes but more work in all.
  std::size_t width = 1;
};

struct Eigenpairs {
  /// Eigenvalues below this cannot be told from zero in single precision.
  static constexpr double kResolution = 1e-5;
  /// Rounding alone makes this much noise, whatever the first eigenvalue left out says.
  static constexpr double kLeastNoise = kResolution / 10;

  std::vector<double> values;  // From the largest down.
  Matrix vectors;              // One in each column.
  double next_value = 0;       // An estimate, from below, of the largest eigenvalue left out.
  bool converged = false;
};

/// Past the dimension, or past the positive eigenvalues of a small operator, zeros are returned.
Eigenpairs largest_eigenpairs(const SymmetricOperator& apply, std::size_t dimension,
                              std::size_t count, const EigenOptions& options, Workers& workers);

}  // namespace killick
