// The normal equations of killick/regression.h, and their solution for every topic.
//
// M = LᵀL, where L is the inverse of a Cholesky factor of XᵀWX. A column that the earlier ones span
// gets a row of zeros in L, which makes M a generalised inverse. With C = L XᵀW²X Lᵀ, the
// coefficients of independent rows of variance 1 have the covariance N = LᵀCL.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "killick/regression.h"

namespace killick {

/// One row of the regression.
struct Case {
  std::span<const std::uint32_t> columns;
  std::span<const double> values;
  std::span<const double> shares;
  double weight = 0;

  /// Of its row of the design with a vector that has an entry for every column.
  [[nodiscard]] double dot(std::span<const double> vector) const;
  void add_to(std::span<double> sums, double factor) const;
};

/// The shares and the design must outlive it.
class LeastSquares {
 public:
  LeastSquares(const Table<double>& shares, const Observations& observed, const Design& design,
               Workers& workers);

  [[nodiscard]] std::size_t clusters() const { return cluster_starts_.size() - 1; }
  [[nodiscard]] std::span<const Case> cluster(std::size_t number) const;

  /// Whether the contrast has one value, whichever of some collinear columns are left out.
  [[nodiscard]] bool determines(std::span<const double> contrast) const;

  double weight = 0;           // Σ w
  std::vector<double> means;   // Of the design's columns.
  Table<double> root;          // L
  Table<double> spread;        // C
  Table<double> inverse;       // M
  Table<double> covariance;    // N
  Table<double> coefficients;  // Columns × topics.

 private:
  void find_cases(const Table<double>& shares, const Observations& observed, const Design& design);

  std::vector<Case> cases_;
  std::vector<std::size_t> cluster_starts_;
  std::vector<double> lengths_;                    // Of the columns, or 1 in place of zero.
  std::vector<std::vector<double>> null_vectors_;  // Of the design.
};

/// a b aᵀ
Table<double> sandwich(const Table<double>& a, const Table<double>& b, Workers& workers);

}  // namespace killick
