// Finds a_c = B^−½ u_c for one cluster, where B = (RRᵀ)_cc (killick/regression.h).
//
// B is never formed. With s = X_cᵀv and t = X_cᵀW_c v,
//
//     Bv = v + X_c (Ns − Mt) − W_c X_c Ms,
//
// which costs no more than the cluster's values and the square of the columns that it uses. Lanczos
// steps from u_c give a basis Q and a small matrix T = QᵀBQ, and then a_c = ‖u_c‖ Q T^−½ e₁. All
// but a few eigenvalues of B are near 1, so few steps are needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "effects/least_squares.h"

namespace killick {

/// Serves one thread.
class ClusterAdjustment {
 public:
  explicit ClusterAdjustment(const LeastSquares& fit);

  /// Finds a_c for the cluster, given Mℓ.
  void adjust(std::span<const Case> cluster, std::span<const double> direction);

  [[nodiscard]] std::span<const double> adjusted() const { return adjusted_; }
  /// ‖u_c‖², which is the variance that the cluster adds if its rows are independent.
  [[nodiscard]] double variance() const { return variance_; }
  /// a_cᵀ B a_c, which is the part of that variance that its residuals can show.
  [[nodiscard]] double visible_variance() const { return visible_variance_; }

  /// The columns that the cluster uses. The vectors s and t of a_c are zero in all others.
  [[nodiscard]] std::span<const std::uint32_t> columns() const { return columns_; }
  [[nodiscard]] std::span<const double> s() const { return s_; }
  [[nodiscard]] std::span<const double> t() const { return t_; }

 private:
  void list_columns();
  void set_sums(std::span<const double> vector);
  void apply(std::span<const double> vector, std::span<double> out);
  void run_lanczos();
  void combine_basis();
  std::span<double> basis(std::size_t step);

  const LeastSquares& fit_;
  std::span<const Case> cluster_;
  std::vector<std::uint32_t> columns_;
  std::vector<bool> listed_;
  std::vector<double> s_;
  std::vector<double> t_;
  std::vector<double> plain_;     // Ns − Mt
  std::vector<double> weighted_;  // Ms
  std::vector<double> basis_;     // Q, one vector after another.
  std::vector<double> diagonal_;  // Of T.
  std::vector<double> beside_diagonal_;
  std::vector<double> adjusted_;
  double variance_ = 0;
  double visible_variance_ = 0;
  Workers alone_{1};
};

}  // namespace killick
