// A lower bound on max ‖x‖₁ / ‖Ax‖₁ over the x with at most r non-zero entries.
//
// The search starts from the inverse's witnesses, each cut to its r largest entries. On that
// support, with s = sign(x), it minimises ‖Ax‖₁ subject to sᵀx = 1 by reweighted least squares: x ←
// (Aᵀ diag(1 / |Ax|) A)⁻¹ s. The bound is the best ratio seen, so it holds wherever the search
// ends.
#pragma once

#include <cstddef>

#include "infer/geometry.h"

namespace killick {

/// Infinite if r ≥ k and the topics are dependent.
double kappa_bound(const Geometry& geometry, const Table<double>& witnesses, std::size_t entries,
                   Workers& workers);

}  // namespace killick
