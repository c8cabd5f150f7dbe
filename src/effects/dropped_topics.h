// A row of unbiased shares sums to 1 less its dropped topics, and results are of what those leave.
#pragma once

#include <cmath>
#include <numeric>
#include <span>

namespace killick {

/// Under this part of the text, what the dropped topics leave is noise.
constexpr double kLeastKept = 0.01;

inline bool has_dropped_topics(std::span<const double> shares) {
  constexpr double kSumRounding = 1e-5;
  return std::abs(std::accumulate(shares.begin(), shares.end(), 0.0) - 1) > kSumRounding;
}

}  // namespace killick
