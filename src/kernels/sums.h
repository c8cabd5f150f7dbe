// Sums over short rows of doubles.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>

namespace killick {

/// Over the length of `a`. Separate partial sums let the compiler use vectors without reordering.
inline double dot(std::span<const double> a, std::span<const double> b) {
  std::array<double, 8> parts{};
  std::size_t i = 0;
  for (; i + parts.size() <= a.size(); i += parts.size()) {
    for (std::size_t j = 0; j < parts.size(); ++j) parts[j] += a[i + j] * b[i + j];
  }
  double rest = 0;
  for (; i < a.size(); ++i) rest += a[i] * b[i];
  return rest + std::reduce(parts.begin(), parts.end());
}

/// Over the length of `sums`.
inline void add_scaled(std::span<const double> values, double factor, std::span<double> sums) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += factor * values[i];
}

inline double one_norm(std::span<const double> values) {
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{},
                               [](double x) { return std::abs(x); });
}

}  // namespace killick
