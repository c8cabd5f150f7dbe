// Draws from the distributions that simulation needs. The standard library's differ between
// vendors, and a seed has to give the same corpus with each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"

namespace killick {

/// The uniform integer below `count`.
std::size_t draw_below(std::size_t count, Random& random);

double draw_normal(Random& random);

/// Replaces the parameters α by a draw.
void draw_dirichlet(std::span<double> values, Random& random);

/// Replaces scores by probabilities in proportion to their exponentials.
void softmax(std::span<double> values);

/// Walker's alias method: a draw from fixed weights in constant time.
class AliasTable {
 public:
  AliasTable() = default;

  /// The weights must not be negative, nor all zero.
  explicit AliasTable(std::span<const double> weights);

  [[nodiscard]] std::uint32_t draw(Random& random) const;

 private:
  struct Cell {
    std::uint32_t own;
    std::uint32_t alias;
    float keep;
  };
  std::vector<Cell> cells_;  // One for each positive weight.
};

}  // namespace killick
