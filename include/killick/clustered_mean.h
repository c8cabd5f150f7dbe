// Weighted means with cluster-robust errors, as R's clubSandwich gives them for `lm` with weights.
//
// Observations y with weights u that sum to 1 have the mean m = uᵀy and the residuals Ry, where
// R = I − 1uᵀ. The variance of m is estimated by Σ ψ_c², over the clusters c, with
//
//     ψ_c = a_cᵀ (y_c − m)   and   a_c = (RRᵀ)_cc^−½ u_c.
//
// That is CR2 (Bell and McCaffrey, 2002; Pustejovsky and Tipton, 2018). The block (RRᵀ)_cc differs
// from I only in the plane of 1 and u_c, so its root is that of a 2 × 2 matrix.
//
// Satterthwaite's degrees of freedom are (tr P)² / ‖P‖², where P is the covariance of the ψ_c for
// independent observations of variance 1. Its diagonal is P_cc = ‖u_c‖², and elsewhere
//
//     P_cd = −(s_c r_d + r_c s_d),   with s_c = 1ᵀa_c and r_c = u_cᵀa_c − ‖u‖² s_c / 2,
//
// so running sums give ‖P‖² in time linear in the clusters. A difference of two means has ψ − ψ'
// and P + P' in their place, which lets a cluster have observations in both.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "killick/observations.h"
#include "killick/table.h"

namespace killick {

/// Of every topic. The errors and the freedom are NaN when one cluster is all there is.
struct Estimate {
  std::vector<double> value;
  std::vector<double> error;
  double freedom = 0;
  /// κ: were the truth larger than the value by Δ, the variance would be larger by κΔ.
  std::vector<double> variance_slope;
  /// How far the value was moved from the mean. Intervals and tests hold for both of them.
  std::vector<double> shift;
  /// Single precision leaves about this much in a share, so no smaller value is a finding.
  double rounding = 1e-6;

  struct Intervals {
    std::vector<double> low;
    std::vector<double> high;
  };

  static Estimate zeros(std::size_t topics);

  /// Cut to the range from `least` to `most`.
  [[nodiscard]] Intervals interval(double confidence, double least = -HUGE_VAL,
                                   double most = HUGE_VAL) const;

  /// Two-sided, against zero. Each is below 1 − confidence if the interval leaves zero out.
  [[nodiscard]] std::vector<double> p_values() const;
};

/// Throws Error unless each topic is one of the columns, and the confidence is a chance.
void check_topics_and_confidence(std::span<const std::size_t> topics, std::size_t columns,
                                 double confidence);

class ClusteredMean {
 public:
  /// Of the observations' rows of `values`. There must be one or more, with weights above zero.
  ClusteredMean(const Table<double>& values, std::span<const Observation> observations);

  /// Divides the means by their sum, and gives them the errors of ratios, to the first order. They
  /// all become NaN if the sum is under `least_sum`.
  void divide_by_sum(double least_sum);

  [[nodiscard]] const Estimate& estimate() const { return estimate_; }
  [[nodiscard]] Estimate minus(const ClusteredMean& other) const;

  [[nodiscard]] std::size_t clusters() const { return clusters_.size(); }
  [[nodiscard]] double weight() const { return weight_; }
  /// Σ h_c², where h_c is a cluster's part of the weight.
  [[nodiscard]] double concentration() const { return concentration_; }

 private:
  struct Cluster {
    std::size_t number = 0;
    double diagonal = 0;  // P_cc
    double s = 0;
    double r = 0;
  };
  class CovarianceProduct;

  void add_cluster(const Table<double>& values, std::span<const Observation> members,
                   std::span<const double> adjusted);
  void set_errors();

  std::vector<Cluster> clusters_;  // In the order of their numbers.
  std::vector<double> influence_;  // ψ, clusters × topics.
  Estimate estimate_;
  double weight_ = 0;
  double concentration_ = 0;
  double trace_ = 0;
  double square_norm_ = 0;
};

}  // namespace killick
