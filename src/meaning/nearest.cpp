#include "meaning/nearest.h"

#include <algorithm>
#include <limits>

#include "kernels/dispatch.h"

namespace killick {

NearestSearch::NearestSearch(const Matrix& points, std::size_t sets) {
  const std::size_t in_set = points.columns() / sets;
  for (std::size_t set = 0; set < sets; ++set) {
    const auto part = [&](std::size_t i) { return points.row(i).subspan(set * in_set, in_set); };
    std::size_t depth = points.rows();
    while (depth > 1 && std::ranges::all_of(part(depth - 1), std::logical_not{})) --depth;
    Matrix& own = sets_.emplace_back(depth, in_set);
    for (std::size_t i = 0; i < depth; ++i) std::ranges::copy(part(i), own.data(i));
  }
}

std::vector<std::uint32_t> NearestSearch::find(Columns<const float> positions,
                                               std::size_t count) const {
  Workers alone(1);
  const std::size_t in_set = sets_.front().columns();
  std::vector<std::uint32_t> nearest(positions.rows * sets_.size() * count);
  Matrix scores(positions.rows, in_set);
  std::vector<std::uint32_t> chosen(2 * scores.stride());
  for (std::size_t set = 0; set < sets_.size(); ++set) {
    if (set > 0) std::fill(scores.data(), scores.data(scores.rows()), 0.0F);
    positions.count = sets_[set].rows();
    add_product(positions, sets_[set], 1, scores, alone);
    for (std::size_t d = 0; d < positions.rows; ++d) {
      std::fill(scores.data(d) + in_set, scores.data(d + 1), std::numeric_limits<float>::lowest());
      kernels::active().choose_largest(scores.data(d), in_set, count, chosen.data());
      for (std::size_t i = 0; i < count; ++i) {
        nearest[(((d * sets_.size()) + set) * count) + i] =
            static_cast<std::uint32_t>(set * in_set) + chosen[i];
      }
    }
  }
  return nearest;
}

}  // namespace killick
