// Brings eigenpairs that are nearly right up to date with an operator that has changed a little.
//
// Given orthonormal X and Y = M X, the eigenpairs of Nyström's approximation Y (XᵀY)⁻¹ Yᵀ span Y.
// If no other eigenvalue of M is larger than ρ in size, a Ritz pair of X with the value θ and the
// residual r thus becomes one with a residual of at most about r ρ / θ. After a wide gap one such
// step does the work of a whole solve.
#pragma once

#include <optional>

#include "learn/spectral/eigensolver.h"

namespace killick {

/// `applied` is M times the vectors of `near`, whose next value is kept, and `rest` is ρ. The pairs
/// have converged if that bound is within `allowed`. There are none unless XᵀY is positive
/// definite.
std::optional<Eigenpairs> power_step(const Eigenpairs& near, Matrix applied, double rest,
                                     double allowed, Workers& workers);

}  // namespace killick
