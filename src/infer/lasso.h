// An active-set solver for
//
//     min ½ xᵀG x − qᵀx + t‖x‖₁,
//
// whose residual q − Gx is the point of the box [−t, t]ᵏ nearest to q in the metric G⁻¹. It keeps
// the Cholesky factor of G on the support of x, so that a problem near the last one costs O(k²) and
// G's condition does not slow it. G may be singular; the problem is then unbounded if a null vector
// n has qᵀn > t‖n‖₁.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "killick/table.h"

namespace killick {

class Lasso {
 public:
  /// G must outlive it.
  explicit Lasso(const Table<double>& gram);

  /// Starts from the last solution. Returns false if the problem is unbounded.
  bool solve(std::span<const double> linear, double penalty);

  [[nodiscard]] const std::vector<double>& solution() const { return solution_; }

  /// After an unbounded solve, the null vector along which the objective falls.
  [[nodiscard]] const std::vector<double>& ray() const { return ray_; }

  /// vᵀG⁻¹v with both restricted to the support of the solution.
  [[nodiscard]] double inverse_form(std::span<const double> vector) const;

 private:
  struct Member {
    std::size_t index;
    double sign;
    std::vector<double> factor_row;
  };

  void forward(std::vector<double>& values) const;
  void backward(std::vector<double>& values) const;
  bool settle_on_support(std::span<const double> linear, double penalty);
  [[nodiscard]] std::vector<double> factor_row(std::size_t index) const;
  bool append(std::size_t index, double sign, std::vector<double>& row);
  bool admit(std::size_t index, double sign);
  void remove(std::size_t position);

  const Table<double>* gram_;
  std::vector<Member> support_;
  std::vector<double> solution_;
  std::vector<double> ray_;
};

}  // namespace killick
