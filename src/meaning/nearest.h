// The exact search for the landmarks that have the largest products with some positions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/dense.h"

namespace killick {

class NearestSearch {
 public:
  /// So many positions' scores stay in the cache.
  static constexpr std::size_t kRowsAtOnce = 96;

  /// `points` has a column for each landmark, one set after another.
  NearestSearch(const Matrix& points, std::size_t sets);

  /// For each position, its `count` nearest in every set, in increasing order of their columns. Of
  /// equals, the first is nearer. It runs on the calling thread.
  [[nodiscard]] std::vector<std::uint32_t> find(Columns<const float> positions,
                                                std::size_t count) const;

 private:
  std::vector<Matrix> sets_;  // Each without the rows of zeros that it ends in.
};

}  // namespace killick
