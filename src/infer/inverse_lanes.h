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
// The witness settles long before the row does, because a few words overshoot the box at every
// step. So for δ = 0 each round ends by polishing a copy: w is clipped, and steps with ρ = 0 then
// only seek a feasible row inside the box. That takes a few steps, where ADMM would take a hundred.
//
// The passes over the words are in single precision, so the bounds here only steer the solver. No
// row's arithmetic depends on its lane or on its neighbours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "infer/geometry.h"
#include "infer/lasso.h"
#include "infer/sketch.h"
#include "kernels/kernels.h"
#include "killick/inverse.h"

namespace killick {

/// What all lanes read.
struct InverseProblem {
  const Table<double>& gram;  // Read only for δ > 0.
  const Table<double>& gram_inverse;
  InverseOptions options;
  const Matrix* mixtures;  // C, or null for the sketch.
  const Sketch* sketch;
  const std::vector<float>& weights;  // p
};

/// The best b and x of each row so far.
struct InverseRows {
  Matrix rows;  // B
  Table<double> witnesses;
  std::vector<std::uint8_t> solved;
};

/// Serves one thread at a time. It works in rounds, and takes on rows only between them.
class InverseLanes {
 public:
  enum class Task : std::uint8_t {
    kSolve,   // From nothing, for as many rounds as it takes.
    kPolish,  // From the b and x in the result, for one round.
  };

  InverseLanes(const InverseProblem& problem, Task task, InverseRows& result);

  [[nodiscard]] std::size_t busy() const;
  [[nodiscard]] int steps_in_round() const { return solving_steps_ + polishing_steps_; }

  /// Takes on a row. Fewer than kInverseLanes must be busy.
  void start(std::size_t row);

  /// Runs this step of the round, and frees the lanes whose rows are solved or out of iterations.
  void advance(int step);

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

  template <class Visit>
  void for_each_lane(Visit visit);
  void step_duals(bool polishing);
  void step_biased_dual(Lane& lane, const std::vector<double>& moments) const;
  void pass_over_words(float relaxation, bool reviewed);
  void solve(int step);
  void polish(int step);
  void rescale(std::size_t slot, Lane& lane);
  void review_witness(std::size_t slot, Lane& lane);
  void review_row(std::size_t slot, Lane& lane);
  void release(bool ends_round);
  void clear(std::size_t slot);

  const InverseProblem& problem_;
  Task task_;
  InverseRows& result_;
  int solving_steps_;
  int polishing_steps_;
  std::vector<std::optional<Lane>> lanes_;
  Matrix state_;
  Matrix feasible_;
  Matrix duals_;  // This and the moments end with a row for the sketch's floor.
  Matrix moments_;
  Matrix unpolished_state_;
  Matrix unpolished_moments_;
  Matrix largest_;
  Matrix norms_;
};

}  // namespace killick
