// The δ-biased minimum-variance inverse of the topics A (Arora, Ge, Koehler, Ma and Moitra, 2016):
//
//     λ_δ(A) = min |B|∞  subject to  |BA − I|∞ ≤ δ.
//
// Row i of B is a linear program of its own, whose dual is max (x_i − δ‖x‖₁) / ‖Ax‖₁. So any
// feasible B bounds each row's optimum from above, and any x bounds it from below.
#pragma once

#include <vector>

#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

struct Model;

struct InverseOptions {
  static constexpr double kLeastTolerance = 1e-5;

  /// A little bias buys smaller entries, and so less variance.
  double delta = 0;
  /// A row is done when upper ≤ (1 + tolerance) · lower. A tenth of it takes about four times as
  /// long.
  double tolerance = 0.01;
  int max_iterations = 20'000;  // For each row.
};

/// A certificate, checked in double precision against the topics scaled to sum to exactly 1. It
/// holds whether or not the solver converged.
struct Inverse {
  /// Bᵀ, with a row for each word as the topics have. A word that no topic emits has zeros.
  Table<double> matrix;
  /// These bracket each row's optimum. `upper` is the row's largest entry in magnitude.
  std::vector<double> lower;
  std::vector<double> upper;
  /// Row i is the x that proves lower[i].
  Table<double> witnesses;
  double delta = 0;
  /// |BA − I|∞ as measured, which exceeds δ by rounding at most.
  double bias = 0;
  bool converged = true;

  /// Whether it is an answer to that request.
  [[nodiscard]] bool meets(const InverseOptions& options) const;

  /// Throws Error if it is the inverse of other topics.
  void check(const Matrix& topics) const;
};

/// The result does not depend on the number of threads. Throws Error if the topics are linearly
/// dependent and δ is too small for any B; the message names them and the least δ that works.
Inverse invert(const Model& model, const InverseOptions& options, Workers& workers);

}  // namespace killick
