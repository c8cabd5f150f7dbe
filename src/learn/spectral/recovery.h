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
//
// With t_j = Σ_w C_wj p_w / Σ p, the topic co-occurrence is R = diag(t) G diag(t).
#pragma once

#include <cstddef>
#include <vector>

#include "killick/fit.h"
#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

struct Effort {
  float tolerance = 1e-3F;  // ADMM stops when no entry moves by so much.
  int most_iterations = 300;
};

/// C, with a row for each word that sums to 1.
Matrix recover_memberships(const Matrix& points, const std::vector<std::size_t>& anchors,
                           Recovery method, const Effort& effort, Workers& workers);

/// R, from the anchors' points and the topics' tokens.
Table<double> anchor_cooccurrence(const Matrix& anchor_points, const std::vector<double>& tokens);

/// Makes an estimate of R symmetric, not negative and of sum 1.
Table<double> as_joint_distribution(const Table<double>& estimate);

/// The anchor test of 2012: each anchor's distance from the convex hull of the other anchors, which
/// stands in for the words unlike it, as a share of its distance from the origin.
std::vector<double> anchor_separations(const Matrix& anchor_points, Workers& workers);

}  // namespace killick
