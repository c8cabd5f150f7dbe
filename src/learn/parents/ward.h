// Groups weighted points, given their inner products, so that the sum of their squared distances
// from their groups' means is small. Ward's (1963) method merges the two groups that add least to
// it, and then single points move while that lowers it (Hartigan, 1975).
#pragma once

#include <cstddef>
#include <vector>

#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// Each point's group. Every group has a point, and the heaviest group is the first.
std::vector<std::size_t> ward_groups(const Table<double>& products, std::vector<double> weights,
                                     std::size_t groups, Workers& workers);

}  // namespace killick
