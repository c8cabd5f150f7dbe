#pragma once

#include <cmath>

namespace killick {

/// The recurrence ψ(x) = ψ(x + 1) − 1/x, then the asymptotic series; good to 1e-8.
inline double digamma(double x) {
  constexpr double kSeriesHoldsFrom = 6;
  double shift = 0;
  while (x < kSeriesHoldsFrom) {
    shift -= 1 / x;
    x += 1;
  }
  const double s = 1 / (x * x);
  return shift + std::log(x) - (0.5 / x) - (s * ((1.0 / 12) - (s * ((1.0 / 120) - (s / 252)))));
}

}  // namespace killick
