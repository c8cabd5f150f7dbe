#include "simulate/distributions.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace killick {
namespace {

// Marsaglia and Tsang's method for the shape plus 1, then the power of a uniform that lowers it. In
// logarithms, because small shapes give numbers that underflow.
double draw_log_gamma(double shape, Random& random) {
  const double centre = shape + (2.0 / 3);
  while (true) {
    const double normal = draw_normal(random);
    const double root = 1 + (normal / std::sqrt(9 * centre));
    if (root <= 0) continue;
    const double cube = root * root * root;
    if (std::log(random.uniform()) <
        (normal * normal / 2) + (centre * (1 - cube + std::log(cube)))) {
      return std::log(centre * cube) + (std::log(random.uniform()) / shape);
    }
  }
}

}  // namespace

std::size_t draw_below(std::size_t count, Random& random) { return random.bits() % count; }

double draw_normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

void softmax(std::span<double> values) {
  const double largest = std::ranges::max(values);
  double total = 0;
  for (double& x : values) {
    x = std::exp(x - largest);
    total += x;
  }
  for (double& x : values) x /= total;
}

void draw_dirichlet(std::span<double> values, Random& random) {
  for (double& x : values) x = draw_log_gamma(x, random);
  softmax(values);
}

AliasTable::AliasTable(std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<double> heights;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    cells_.push_back({.own = i, .alias = i, .keep = 1});
    heights.push_back(weights[i] / total);
  }
  std::vector<std::size_t> short_cells;
  std::vector<std::size_t> tall_cells;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    heights[i] *= static_cast<double>(heights.size());
    if (heights[i] < 1) {
      short_cells.push_back(i);
    } else {
      tall_cells.push_back(i);
    }
  }
  while (!short_cells.empty() && !tall_cells.empty()) {
    const std::size_t filled = short_cells.back();
    const std::size_t donor = tall_cells.back();
    short_cells.pop_back();
    cells_[filled].alias = cells_[donor].own;
    cells_[filled].keep = static_cast<float>(heights[filled]);
    heights[donor] -= 1 - heights[filled];
    if (heights[donor] >= 1) continue;
    tall_cells.pop_back();
    short_cells.push_back(donor);
  }
}

std::uint32_t AliasTable::draw(Random& random) const {
  const double position = random.uniform() * static_cast<double>(cells_.size());
  const auto index = std::min(static_cast<std::size_t>(position), cells_.size() - 1);
  const Cell& cell = cells_[index];
  return position - static_cast<double>(index) < cell.keep ? cell.own : cell.alias;
}

}  // namespace killick
