#include "effects/clustered_contrast.h"

#include <algorithm>
#include <cmath>

#include "effects/cluster_adjustment.h"
#include "kernels/dense.h"
#include "kernels/sums.h"

namespace killick {
namespace {

constexpr std::size_t kClustersBetweenPolls = 256;
// With less of the variance visible, the freedom would be that of rounding errors.
constexpr double kLeastVisibleForFreedom = 1e-6;

// Adds [s; t] times its transpose.
void add_products(const ClusterAdjustment& cluster, Table<double>& products) {
  const auto s = cluster.s();
  const auto t = cluster.t();
  const std::size_t width = s.size();
  for (const auto row : cluster.columns()) {
    for (const auto column : cluster.columns()) {
      products(row, column) += s[row] * s[column];
      products(row, width + column) += s[row] * t[column];
      products(width + row, column) += t[row] * s[column];
      products(width + row, width + column) += t[row] * t[column];
    }
  }
}

// The part of an adjusted share's ψ_c that comes from the means of the averaged columns.
class MeanInfluence {
 public:
  MeanInfluence(const LeastSquares& fit, const std::vector<bool>& averaged)
      : fit_(fit), averaged_(averaged), at_means_(fit.coefficients.columns()) {
    const auto clusters = static_cast<double>(fit.clusters());
    scale_ = std::sqrt(clusters / (clusters - 1)) / fit.weight;
    for (std::size_t column = 0; column < averaged.size(); ++column) {
      if (averaged[column]) add_scaled(fit.coefficients.row(column), fit.means[column], at_means_);
    }
  }

  void add(const Case& own, std::span<double> influence) const {
    if (averaged_.empty()) return;
    add_scaled(at_means_, -scale_ * own.weight, influence);
    for (std::size_t i = 0; i < own.columns.size(); ++i) {
      if (!averaged_[own.columns[i]]) continue;
      add_scaled(fit_.coefficients.row(own.columns[i]), scale_ * own.weight * own.values[i],
                 influence);
    }
  }

 private:
  const LeastSquares& fit_;
  const std::vector<bool>& averaged_;
  std::vector<double> at_means_;  // z̄ᵀγ
  double scale_;
};

}  // namespace

ContrastEstimator::ContrastEstimator(const LeastSquares& fit, Workers& workers)
    : fit_(fit), whitening_(2 * fit.root.rows(), 2 * fit.root.rows()) {
  const std::size_t width = fit.root.rows();
  const Table<double> spread_root = product(view(fit.spread), fit.root, workers);
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t j = 0; j < width; ++j) {
      whitening_(i, j) = whitening_(width + i, width + j) = fit.root(i, j);
      whitening_(width + i, j) = -spread_root(i, j) / 2;
    }
  }
}

// Σ_cd (σ_c · ρ_d + ρ_c · σ_d)²
double ContrastEstimator::sum_of_low_rank_squares(const Table<double>& products,
                                                  Workers& workers) const {
  const Table<double> sums = sandwich(whitening_, products, workers);
  const std::size_t width = fit_.root.rows();
  double total = 0;
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t j = 0; j < width; ++j) {
      total +=
          (sums(i, j) * sums(width + i, width + j)) + (sums(i, width + j) * sums(width + i, j));
    }
  }
  return 2 * total;
}

ClusteredContrast ContrastEstimator::estimate(std::span<const double> contrast,
                                              const std::vector<bool>& averaged,
                                              Workers& workers) const {
  const std::size_t width = contrast.size();
  Estimate result = Estimate::zeros(fit_.coefficients.columns());
  std::vector<double> direction(width);
  for (std::size_t column = 0; column < width; ++column) {
    direction[column] = dot(fit_.inverse.row(column), contrast);
    add_scaled(fit_.coefficients.row(column), contrast[column], result.value);
  }

  const MeanInfluence of_means(fit_, averaged);
  ClusterAdjustment adjustment(fit_);
  Table<double> products(2 * width, 2 * width);
  std::vector<double> influence(result.value.size());
  double rows = 0;
  double variance = 0;
  double trace = 0;
  double diagonal_squares = 0;
  double low_rank_diagonal_squares = 0;
  for (std::size_t c = 0; c < fit_.clusters(); ++c) {
    if (c % kClustersBetweenPolls == 0) workers.poll();
    const auto cases = fit_.cluster(c);
    adjustment.adjust(cases, direction);
    const auto adjusted = adjustment.adjusted();
    std::ranges::fill(influence, 0.0);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      add_scaled(cases[i].shares, adjusted[i], influence);
      of_means.add(cases[i], influence);
    }
    for (const auto column : adjustment.columns()) {
      add_scaled(fit_.coefficients.row(column), -adjustment.s()[column], influence);
    }
    for (std::size_t j = 0; j < influence.size(); ++j) {
      result.error[j] += influence[j] * influence[j];
    }

    add_products(adjustment, products);
    const double own = adjustment.visible_variance();
    rows += static_cast<double>(cases.size());
    variance += adjustment.variance();
    trace += own;
    diagonal_squares += own * own;
    low_rank_diagonal_squares += std::pow(own - dot(adjusted, adjusted), 2);
  }
  for (double& error : result.error) error = std::sqrt(error);
  result.rounding *= std::sqrt(variance * rows);  // The root is a bound on Σ |u|.

  const double visible = trace / variance;
  const double off_diagonal =
      sum_of_low_rank_squares(products, workers) - low_rank_diagonal_squares;
  result.freedom = static_cast<double>(fit_.clusters() - 1);
  if (visible > kLeastVisibleForFreedom) {
    const double freedom = trace * trace / (diagonal_squares + std::max(off_diagonal, 0.0));
    result.freedom = std::min(result.freedom, std::max(freedom, 1.0));
  }
  return {.estimate = std::move(result), .visible = visible};
}

}  // namespace killick
