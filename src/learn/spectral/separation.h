#pragma once

#include <vector>

#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// The anchor test of 2012: each anchor's distance from the convex hull of the other anchors, which
/// stands in for the words unlike it, as a share of its distance from the origin. With more
/// anchors than dimensions, only the hull of each one's nearest neighbours is tried.
std::vector<double> anchor_separations(const Matrix& anchor_points, Workers& workers);

}  // namespace killick
