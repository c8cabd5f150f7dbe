// Sums over short rows.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>

namespace killick {

/// Separate partial sums let the compiler use vectors without reordering.
template <class Sum, class A, class B>
Sum sum_of_products(const A* a, const B* b, std::size_t size) {
  std::array<Sum, 64 / sizeof(Sum)> parts{};
  std::size_t i = 0;
  for (; i + parts.size() <= size; i += parts.size()) {
    for (std::size_t j = 0; j < parts.size(); ++j) parts[j] += Sum{a[i + j]} * b[i + j];
  }
  Sum rest = 0;
  for (; i < size; ++i) rest += Sum{a[i]} * b[i];
  return rest + std::reduce(parts.begin(), parts.end());
}

/// Over the length of `a`.
inline double dot(std::span<const double> a, std::span<const double> b) {
  return sum_of_products<double>(a.data(), b.data(), a.size());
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
