// Solves rows of the minimum-variance inverse, sixteen side by side, by ADMM.
//
// With p, C and G as in geometry.h, row i's dual is
//
//     min Σ_w p_w |(Cx)_w|  subject to  x_i − δ‖x‖₁ ≥ ρ,
//
// where ρ only sets the scale and so plays the part of ADMM's penalty. In Douglas–Rachford form the
// state is one number w for each word, and a step is
//
//     b = clip(w, −1, 1),  r = w − 2b,
//     x = argmin ½ xᵀG x − xᵀAᵀr under the constraint, whose multiplier is ν,
//     b̃ = Cx − r,  w ← w + θ (b̃ − b).
//
// The optimality of x says that |Aᵀb̃/ν − e_i|∞ ≤ δ, so every step gives a feasible row b̃/ν and a
// witness x. For δ = 0 the step in x is one product with G⁻¹. For δ > 0 it is a lasso with penalty
// νδ, and Newton's method finds ν.
//
// The passes over the words are in single precision, so the bounds here only steer the solver. No
// row's arithmetic depends on its lane or on its neighbours.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "infer/geometry.h"
#include "infer/lasso.h"
#include "kernels/kernels.h"
#include "killick/inverse.h"

namespace killick {

/// What all lanes read.
struct InverseProblem {
  const Geometry& geometry;
  InverseOptions options;
  Matrix mixtures;             // C
  std::vector<float> weights;  // p
};

/// Serves one thread at a time. Each row's best b and x are written to `result` as it ends.
class InverseLanes {
 public:
  InverseLanes(const InverseProblem& problem, Inverse& result);

  [[nodiscard]] std::size_t busy() const;

  /// Takes on a row. Fewer than kInverseLanes must be busy.
  void start(std::size_t row);

  /// Runs a few steps, and frees the lanes whose rows are solved or out of iterations.
  void advance();

 private:
  struct Lane {
    std::size_t row;
    Lasso lasso;
    std::vector<double> dual;  // x
    double scale = 1;          // ρ
    double multiplier = 1;     // ν
    bool tight = true;         // Whether x met its constraint with equality.
    int iterations = 0;
    double lower = 0;
    double upper = std::numeric_limits<double>::infinity();
  };

  void step_dual(std::size_t slot, Lane& lane);
  void step_biased_dual(Lane& lane, const std::vector<double>& moments) const;
  void rescale(std::size_t slot, Lane& lane);
  bool review(std::size_t slot, Lane& lane);
  void clear(std::size_t slot);

  const InverseProblem& problem_;
  Inverse& result_;
  std::vector<std::optional<Lane>> lanes_;
  Matrix state_;
  Matrix feasible_;
  Matrix best_;  // The best b̃/ν so far.
  Matrix duals_;
  Matrix moments_;
  Matrix largest_;
  Matrix norms_;
};

}  // namespace killick
