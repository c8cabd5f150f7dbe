#include "effects/cluster_adjustment.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/dense.h"
#include "kernels/sums.h"

namespace killick {
namespace {

// A smaller eigenvalue is that of a fixed effect within the cluster, and is zero but for rounding.
constexpr double kLeastEigenvalue = 1e-6;
// Steps end at this residual of conjugate gradients, or when no new direction is left.
constexpr double kTolerance = 1e-7;
// That residual stays large if u_c has a part that B cannot see. So many steps set that part apart.
constexpr std::size_t kMostSteps = 40;

}  // namespace

ClusterAdjustment::ClusterAdjustment(const LeastSquares& fit)
    : fit_(fit),
      listed_(fit.means.size()),
      s_(fit.means.size()),
      t_(s_),
      plain_(s_),
      weighted_(s_) {}

void ClusterAdjustment::adjust(std::span<const Case> cluster, std::span<const double> direction) {
  cluster_ = cluster;
  list_columns();
  adjusted_.resize(cluster.size());
  std::ranges::transform(cluster, adjusted_.begin(),
                         [&](const Case& own) { return own.weight * own.dot(direction); });
  variance_ = dot(adjusted_, adjusted_);
  visible_variance_ = 0;
  if (variance_ > 0) {
    run_lanczos();
    combine_basis();
  }
  set_sums(adjusted_);
}

void ClusterAdjustment::list_columns() {
  for (const auto column : columns_) listed_[column] = false;
  columns_.clear();
  for (const Case& own : cluster_) {
    for (const auto column : own.columns) {
      if (!listed_[column]) columns_.push_back(column);
      listed_[column] = true;
    }
  }
}

void ClusterAdjustment::set_sums(std::span<const double> vector) {
  for (const auto column : columns_) s_[column] = t_[column] = 0;
  for (std::size_t i = 0; i < cluster_.size(); ++i) {
    cluster_[i].add_to(s_, vector[i]);
    cluster_[i].add_to(t_, cluster_[i].weight * vector[i]);
  }
}

void ClusterAdjustment::apply(std::span<const double> vector, std::span<double> out) {
  set_sums(vector);
  for (const auto row : columns_) {
    plain_[row] = weighted_[row] = 0;
    for (const auto column : columns_) {
      const double inverse = fit_.inverse(row, column);
      plain_[row] += (fit_.covariance(row, column) * s_[column]) - (inverse * t_[column]);
      weighted_[row] += inverse * s_[column];
    }
  }
  for (std::size_t i = 0; i < cluster_.size(); ++i) {
    const Case& own = cluster_[i];
    out[i] = vector[i] + own.dot(plain_) - (own.weight * own.dot(weighted_));
  }
}

std::span<double> ClusterAdjustment::basis(std::size_t step) {
  return std::span(basis_).subspan(step * cluster_.size(), cluster_.size());
}

void ClusterAdjustment::run_lanczos() {
  diagonal_.clear();
  beside_diagonal_.clear();
  basis_ = adjusted_;
  double length = std::sqrt(variance_);
  double pivot = 0;
  double residual = 1;
  for (std::size_t step = 0;; ++step) {
    basis_.resize((step + 2) * cluster_.size());
    const auto last = basis(step);
    const auto next = basis(step + 1);
    for (double& x : last) x /= length;
    apply(last, next);
    diagonal_.push_back(dot(last, next));
    if (step + 1 == std::min(cluster_.size(), kMostSteps)) return;

    // The latest vectors hold nearly all that must go, so they come first, and again at the end.
    for (std::size_t i = step + 1; i-- > 0;) add_scaled(basis(i), -dot(basis(i), next), next);
    add_scaled(last, -dot(last, next), next);
    pivot = diagonal_.back() - (step > 0 ? length * length / pivot : 0);
    length = std::sqrt(dot(next, next));
    residual *= length / std::abs(pivot);
    if (length < kTolerance || residual < kTolerance) return;
    beside_diagonal_.push_back(length);
  }
}

void ClusterAdjustment::combine_basis() {
  std::ranges::fill(adjusted_, 0.0);
  const auto add_eigenvector = [&](double value, std::span<const double> vector) {
    if (value < kLeastEigenvalue) return;
    visible_variance_ += variance_ * vector.front() * vector.front();
    const double scale = vector.front() * std::sqrt(variance_ / value);
    for (std::size_t i = 0; i < vector.size(); ++i) {
      add_scaled(basis(i), scale * vector[i], adjusted_);
    }
  };
  const std::size_t steps = diagonal_.size();
  if (steps == 1) {  // As when each document is its own cluster, so it must be quick.
    add_eigenvector(diagonal_.front(), std::array{1.0});
    return;
  }
  Table<double> projected(steps, steps);
  for (std::size_t i = 0; i < steps; ++i) {
    projected(i, i) = diagonal_[i];
    if (i + 1 < steps) projected(i, i + 1) = beside_diagonal_[i];
  }
  const auto eigen = symmetric_eigen(projected, alone_);
  const Table<double> vectors = eigen.vectors.transposed();
  for (std::size_t i = 0; i < steps; ++i) add_eigenvector(eigen.values[i], vectors.row(i));
}

}  // namespace killick
