// A start for more topics than the words have dimensions.
//
// There is then no simplex to find, but the words of one subject still lie in one direction from
// the centre. So anchors are spread over the directions: the next is always the candidate that is
// farthest from all the rays through those already taken. Each word is then shared among the
// anchors by a power of the cosine between its direction and theirs. The work is linear in the
// number of topics, and refinement tells apart what so few dimensions cannot.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/table.h"
#include "killick/tuning.h"
#include "killick/workers.h"

namespace killick {

/// Adds candidates to the anchors until there are `count`, or no candidate is left. Both are words,
/// and `shrunk` has a row for each candidate.
void spread_anchors(const Matrix& points, const std::vector<double>& centre,
                    const std::vector<std::size_t>& candidates, Matrix shrunk, std::size_t count,
                    std::vector<std::size_t>& anchors, Workers& workers);

/// P(topic | word), with a row for each word that sums to 1.
Matrix memberships_by_direction(const Matrix& points, const std::vector<double>& centre,
                                const std::vector<std::size_t>& anchors, const Tuning& tuning,
                                Workers& workers);

}  // namespace killick
