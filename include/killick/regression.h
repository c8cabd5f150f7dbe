// Weighted least squares for all topics at once, with cluster-robust errors.
//
// With the design X, the weights W and M = (XᵀWX)⁻¹, a contrast ℓ of the coefficients is estimated
// by uᵀy, where u = WXMℓ. The residuals are Ry, where R = I − XMXᵀW. As in clustered_mean.h, the
// variance is estimated by Σ ψ_c², over the clusters c, with
//
//     ψ_c = a_cᵀ (Ry)_c   and   a_c = (RRᵀ)_cc^−½ u_c,
//
// and the degrees of freedom are Satterthwaite's. The root is that of the pseudo-inverse, so fixed
// effects may lie within clusters (Pustejovsky and Tipton, 2018).
//
// An *adjusted share* is a prediction in which some columns z are at their mean. That mean is a
// sample's too, so ψ_c also gets the cluster's part of Σ w (z − z̄)ᵀγ / Σ w, where γ are the
// coefficients of those columns.
//
// Dropped topics leave rows whose sums σ are under 1. With m the overall shares of what is left,
// the rows are then replaced by m + (y − σm) / σ̄, which is their ratio to the first order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "killick/observations.h"
#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// A sparse matrix with a row for each entry that was observed.
struct Design {
  static constexpr std::size_t kMaxColumns = 1000;

  std::vector<std::size_t> starts;  // Of each row's values, and then their end.
  std::vector<std::uint32_t> columns;
  std::vector<double> values;
  /// For each column, whether an adjusted share takes it at its mean.
  std::vector<bool> averaged;

  [[nodiscard]] std::size_t width() const { return averaged.size(); }
};

struct Contrast {
  enum class Purpose : std::uint8_t {
    kTest,      // It gets a p-value and a q-value.
    kEstimate,  // It gets only an interval, as an intercept does.
    kShare,     // An adjusted share, from 0 to 1. Its weights for averaged columns are ignored.
  };

  std::vector<double> weights;  // ℓ
  Purpose purpose = Purpose::kTest;
};

/// A contrast's figures for each topic that was asked for. What cannot be estimated is NaN.
struct ContrastEstimate {
  enum class Support : std::uint8_t {
    kSound,
    kCollinear,   // The design does not determine it, so it has no figures.
    kOneCluster,  // Part of it rests on a single cluster, so it has no interval.
  };

  Support support = Support::kSound;
  double freedom = 0;
  std::vector<double> value;
  std::vector<double> error;
  std::vector<double> low;
  std::vector<double> high;
  std::vector<double> p;
  std::vector<double> q;  // Adjusted for all the tests, of every contrast and topic.
};

/// Regresses the columns of `shares` that `topics` lists. Observations that the design tells apart
/// are divided again, but stay in one cluster.
std::vector<ContrastEstimate> regress(const Table<double>& shares, const Observations& observed,
                                      const Design& design, std::span<const Contrast> contrasts,
                                      std::span<const std::size_t> topics, double confidence,
                                      Workers& workers);

}  // namespace killick
