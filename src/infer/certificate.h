// Turns an approximate inverse into a proof, in double precision.
//
// A row b with error e = Aᵀb − e_i is repaired by subtracting Cx, which changes the error by −Gx.
// The least such change that brings it within δ has x = G⁻¹e for δ = 0, and otherwise solves the
// lasso with linear term e and penalty δ. The bounds are then read off b and the witness.
#pragma once

#include "infer/geometry.h"
#include "killick/inverse.h"
#include "killick/workers.h"

namespace killick {

/// Reads `delta`, `matrix` and `witnesses`; repairs the matrix and sets `bias`, `lower` and
/// `upper`.
void certify(const Geometry& geometry, Inverse& inverse, Workers& workers);

/// ‖Ax‖₁ for each row x.
std::vector<double> image_norms(const Table<double>& topics, const Table<double>& rows,
                                Workers& workers);

}  // namespace killick
