// What can be done with linearly dependent topics.
//
// If An = 0 then (BA − I)n = −n for every B, so δ must be at least max |n|∞ / ‖n‖₁ over the null
// vectors n, and by duality that is enough. It is at most ½, since a null vector sums to zero.
#pragma once

#include <span>

#include "infer/geometry.h"
#include "killick/topic.h"

namespace killick {

/// Throws Error, with the dependent topics' names and the remedies, unless some B has this bias.
void check_invertible(std::span<const Topic> records, const Geometry& geometry, double delta,
                      Workers& workers);

}  // namespace killick
