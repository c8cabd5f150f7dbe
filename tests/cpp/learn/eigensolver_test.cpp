#include "learn/spectral/eigensolver.h"

#include "kernels/dense.h"
#include "support.h"

namespace killick::test {
namespace {

// H diag(spectrum) H, with H a reflection, so that the eigenvectors are dense.
SymmetricOperator with_spectrum(const std::vector<double>& spectrum) {
  return [spectrum](const Matrix& in, Matrix& out) {
    const std::size_t n = spectrum.size();
    const auto reflect = [n](std::vector<double>& x) {
      const double shift = 2 * std::accumulate(x.begin(), x.end(), 0.0) / static_cast<double>(n);
      for (double& value : x) value -= shift;
    };
    std::vector<double> x(n);
    for (std::size_t j = 0; j < in.columns(); ++j) {
      for (std::size_t i = 0; i < n; ++i) x[i] = in(i, j);
      reflect(x);
      for (std::size_t i = 0; i < n; ++i) x[i] *= spectrum[i];
      reflect(x);
      for (std::size_t i = 0; i < n; ++i) out(i, j) = static_cast<float>(x[i]);
    }
  };
}

void expect_largest_pairs(std::vector<double> spectrum, std::size_t count) {
  Workers workers(2);
  const auto apply = with_spectrum(spectrum);
  const auto pairs =
      largest_eigenpairs(apply, spectrum.size(), count, {.tolerance = 1e-4}, workers);
  EXPECT_TRUE(pairs.converged);
  std::ranges::sort(spectrum, std::greater{});
  Matrix applied(spectrum.size(), count);
  apply(pairs.vectors, applied);
  const auto gram = inner_products(view(pairs.vectors), view(pairs.vectors), workers);
  for (std::size_t j = 0; j < count; ++j) {
    EXPECT_NEAR(pairs.values[j], spectrum[j], 2e-5) << j;
    double squares = 0;
    for (std::size_t i = 0; i < spectrum.size(); ++i) {
      squares += std::pow(applied(i, j) - (pairs.values[j] * pairs.vectors(i, j)), 2);
    }
    EXPECT_LT(std::sqrt(squares), 1e-4) << j;
    for (std::size_t i = 0; i < count; ++i) EXPECT_NEAR(gram(i, j), i == j ? 1 : 0, 1e-4);
  }
}

TEST(Eigensolver, FindsPositiveEigenvaluesAmongLargerNegativeOnes) {
  std::vector<double> spectrum(600);
  for (std::size_t i = 0; i < spectrum.size(); ++i) {
    spectrum[i] = (i % 2 == 0 ? -1.0 : 0.2) / (1 + (static_cast<double>(i) / 50));
  }
  expect_largest_pairs(spectrum, 20);
}

TEST(Eigensolver, FindsMoreCopiesOfAnEigenvalueThanABlockHolds) {
  std::vector<double> spectrum(400);
  std::fill_n(spectrum.begin(), 40, 0.5);
  expect_largest_pairs(spectrum, 40);
}

TEST(Eigensolver, HandlesASpaceSmallerThanABlock) {
  expect_largest_pairs({0.3, -0.9, 0.7, 0.1}, 3);
}

TEST(Eigensolver, SaysWhenItHasNotConverged) {
  Workers workers(1);
  std::vector<double> spectrum(2000);
  for (std::size_t i = 0; i < spectrum.size(); ++i) spectrum[i] = static_cast<double>(i) / 2000;
  const EigenOptions hasty{.tolerance = 1e-4, .max_restarts = 0};
  EXPECT_FALSE(largest_eigenpairs(with_spectrum(spectrum), 2000, 5, hasty, workers).converged);
}

}  // namespace
}  // namespace killick::test
