#include "learn/spectral/power_step.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/dense.h"

namespace killick {
namespace {

// The eigenvectors, each over the root of its value.
Table<double> whitening(SymmetricEigen<double> eigen) {
  for (std::size_t i = 0; i < eigen.values.size(); ++i) {
    for (std::size_t j = 0; j < eigen.values.size(); ++j) {
      eigen.vectors(i, j) /= std::sqrt(eigen.values[j]);
    }
  }
  return std::move(eigen.vectors);
}

}  // namespace

std::optional<Eigenpairs> power_step(const Eigenpairs& near, Matrix applied, double rest,
                                     double allowed, Workers& workers) {
  const auto ritz =
      symmetric_eigen(inner_products(view(near.vectors), view(applied), workers), workers);
  if (ritz.values.back() <= Eigenpairs::kResolution) return std::nullopt;

  // Now the approximation is F Fᵀ, and F's column j has the squared length θ + r² / θ.
  Matrix& factor = applied;
  multiply_in_place(factor, whitening(ritz).cast<float>(), workers);
  const Table<double> gram = inner_products(view(factor), view(factor), workers);
  bool converged = true;
  for (std::size_t j = 0; j < ritz.values.size(); ++j) {
    const double value = ritz.values[j];
    const double residual = std::sqrt(std::max(value * (gram(j, j) - value), 0.0));
    converged = converged && residual * rest <= allowed * value;
  }

  const auto eigen = symmetric_eigen(gram, workers);
  multiply_in_place(factor, whitening(eigen).cast<float>(), workers);
  return Eigenpairs{.values = eigen.values,
                    .vectors = std::move(factor),
                    .next_value = near.next_value,
                    .converged = converged};
}

}  // namespace killick
