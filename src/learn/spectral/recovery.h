// Topics from the anchors. Both methods write word w's point as a combination C_w of the anchors'
// points, so that C_wj = P(topic j | w); Bayes' rule then gives A_wj ∝ C_wj p_w.
//
// Simplex least squares finds the nearest convex combination. All words share the anchors' Gram
// matrix G, so ADMM solves them a tile at a time with one fixed k×k inverse:
//
//     x ← argmin ½ xᵀG x − bᵀx + ½ ‖x − z + u‖²_ρ  with Σx = 1,
//     z ← max(x + u, 0),    u ← u + x − z.
//
// The algebraic method of Arora, Ge and Moitra solves Q_aa z = Q_a· 1 and sets
// Aᵀ = (Q_aa diag z)⁻¹ Q_a·. With Q = F Fᵀ that is the exact, unconstrained combination. Noise
// makes some of its entries negative, and those are set to zero.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/options.h"
#include "killick/plan.h"
#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// The inner products of the points, one in each row.
Table<double> gram_matrix(const Matrix& points, Workers& workers);

/// C, with a row for each word that sums to 1.
Matrix recover_memberships(const Matrix& points, const std::vector<std::size_t>& anchors,
                           const Plan& plan, const FitOptions& options, Workers& workers);

}  // namespace killick
