#include "effects/false_discoveries.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace killick {

std::vector<double> q_values(std::span<const double> p_values) {
  std::vector<std::pair<double, std::size_t>> tests;
  for (std::size_t i = 0; i < p_values.size(); ++i) {
    if (!std::isnan(p_values[i])) tests.emplace_back(p_values[i], i);
  }
  std::ranges::sort(tests);
  std::vector<double> adjusted(p_values.begin(), p_values.end());
  double q = 1;
  for (std::size_t rank = tests.size(); rank > 0; --rank) {
    const auto [p, place] = tests[rank - 1];
    q = std::min(q, p * static_cast<double>(tests.size()) / static_cast<double>(rank));
    adjusted[place] = q;
  }
  return adjusted;
}

}  // namespace killick
