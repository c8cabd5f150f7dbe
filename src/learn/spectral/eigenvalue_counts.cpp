#include "learn/spectral/eigenvalue_counts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/random.h"
#include "kernels/dense.h"

namespace killick {
namespace {

// Each column of a block is a Lanczos iteration of its own.
constexpr std::size_t kProbes = Matrix::kRowAlignment;
using ForEachProbe = std::array<double, kProbes>;

Matrix random_signs(std::size_t rows) {
  Random random(0);
  Matrix signs(rows, kProbes);
  for (std::size_t i = 0; i < rows; ++i) {
    for (float& x : signs.row(i)) x = random.uniform() < 0.5 ? -1 : 1;
  }
  return signs;
}

ForEachProbe column_products(const Matrix& a, const Matrix& b) {
  ForEachProbe sums{};
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < kProbes; ++j) sums[j] += a(i, j) * b(i, j);
  }
  return sums;
}

// Returns the columns' lengths before they are scaled to 1.
ForEachProbe project_out_and_normalise(const Matrix& known, Matrix& block, Workers& workers) {
  constexpr double kVanished = 1e-12;
  const Matrix overlap = inner_products(view(known), view(block), workers).cast<float>();
  add_product(view(known), overlap, -1, block, workers);
  ForEachProbe lengths = column_products(block, block);
  for (double& length : lengths) length = std::max(std::sqrt(length), kVanished);
  for (std::size_t i = 0; i < block.rows(); ++i) {
    for (std::size_t j = 0; j < kProbes; ++j) block(i, j) /= static_cast<float>(lengths[j]);
  }
  return lengths;
}

}  // namespace

EigenvalueCounts::EigenvalueCounts(const SymmetricOperator& apply, const Matrix& known,
                                   std::size_t steps, Workers& workers)
    : known_(static_cast<double>(known.columns())) {
  Matrix current = random_signs(known.rows());
  Matrix previous(known.rows(), kProbes);
  Matrix next(known.rows(), kProbes);
  const ForEachProbe lengths = project_out_and_normalise(known, current, workers);
  std::vector<Table<double>> tridiagonals(kProbes, Table<double>(steps, steps));
  ForEachProbe coupling{};
  for (std::size_t step = 0; step < steps; ++step) {
    apply(current, next);
    const ForEachProbe along = column_products(current, next);
    for (std::size_t j = 0; j < kProbes; ++j) {
      tridiagonals[j](step, step) = along[j];
      if (step > 0) tridiagonals[j](step - 1, step) = coupling[j];
    }
    for (std::size_t i = 0; i < next.rows(); ++i) {
      for (std::size_t j = 0; j < kProbes; ++j) {
        next(i, j) -=
            static_cast<float>((along[j] * current(i, j)) + (coupling[j] * previous(i, j)));
      }
    }
    coupling = project_out_and_normalise(known, next, workers);
    std::swap(previous, current);
    std::swap(current, next);
  }
  for (std::size_t j = 0; j < kProbes; ++j) {
    add_nodes(tridiagonals[j], lengths[j] * lengths[j] / kProbes, workers);
  }
}

void EigenvalueCounts::add_nodes(const Table<double>& tridiagonal, double eigenvalues,
                                 Workers& workers) {
  const auto ritz = symmetric_eigen(tridiagonal, workers);
  const auto& values = ritz.values;
  for (std::size_t i = 0; i < values.size(); ++i) {
    double spacing = 1;
    if (i > 0) spacing = values[i - 1] - values[i];
    if (i + 1 < values.size()) spacing = std::min(spacing, values[i] - values[i + 1]);
    nodes_.push_back({.value = values[i],
                      .reach = std::max(spacing / 2, Eigenpairs::kLeastNoise),
                      .eigenvalues = eigenvalues * ritz.vectors(0, i) * ritz.vectors(0, i)});
  }
}

double EigenvalueCounts::above(double level) const {
  double count = known_;
  for (const Node& node : nodes_) {
    const double part = (node.value + node.reach - level) / (2 * node.reach);
    count += node.eigenvalues * std::clamp(part, 0.0, 1.0);
  }
  return count;
}

}  // namespace killick
