#pragma once

#include <numeric>

namespace killick {

/// By bisection, where a function that is positive at `low` and not at `high` crosses zero.
template <class Function>
double falling_root(Function function, double low, double high, double tolerance) {
  double middle = std::midpoint(low, high);
  while (high - low > tolerance && low < middle && middle < high) {
    if (function(middle) > 0) {
      low = middle;
    } else {
      high = middle;
    }
    middle = std::midpoint(low, high);
  }
  return middle;
}

}  // namespace killick
