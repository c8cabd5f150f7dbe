// One contrast's estimate, errors and degrees of freedom (killick/regression.h).
//
// For independent rows of variance 1, the ψ_c have a covariance P, and the freedom is
// (tr P)² / ‖P‖². With s_c = X_cᵀa_c and t_c = X_cᵀW_c a_c, and L and C as in least_squares.h,
//
//     P_cd = δ_cd ‖a_c‖² − (σ_c · ρ_d + ρ_c · σ_d),   where σ = Ls and ρ = Lt − CLs / 2.
//
// So ‖P‖² follows from the sums of the products of s and t, in time linear in the clusters.
#pragma once

#include <vector>

#include "effects/least_squares.h"
#include "killick/clustered_mean.h"

namespace killick {

struct ClusteredContrast {
  Estimate estimate;
  /// The part of its variance that the residuals can show. The rest lies in fixed effects that only
  /// one cluster has.
  double visible = 0;
};

/// Any number of threads may use it at once.
class ContrastEstimator {
 public:
  ContrastEstimator(const LeastSquares& fit, Workers& workers);

  /// `averaged` marks the columns whose weights are their means. It is empty if there are none.
  [[nodiscard]] ClusteredContrast estimate(std::span<const double> contrast,
                                           const std::vector<bool>& averaged,
                                           Workers& workers) const;

 private:
  [[nodiscard]] double sum_of_low_rank_squares(const Table<double>& products,
                                               Workers& workers) const;

  const LeastSquares& fit_;
  Table<double> whitening_;  // Takes [s; t] to [σ; ρ].
};

}  // namespace killick
