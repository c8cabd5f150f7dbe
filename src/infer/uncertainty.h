// How far one document's proportions can be trusted, if its n words are independent draws from Ax.
//
// Intervals. Each word adds a term in [−λ_i, λ_i] to row i of By, so by Hoeffding's inequality and
// a union bound, with probability 1 − ε every entry of By/n is within
//
//     δ + λ_i √(2 ln(2k/ε) / n)
//
// of the truth, whatever x and n are.
//
// Real text often breaks the assumption: B is near ±λ on words that a topic hardly emits, so one
// repeated word can make an absent topic look certain. A document is a misfit if a likelihood-based
// estimate is further from By/n than that bound allows at ε = 0.001. Its intervals then reach the
// same distance around that estimate too. Wider intervals keep the guarantee.
//
// Standard errors. The Fisher information of one word is Q = Σ_w A_w A_wᵀ / (Ax)_w. Since Qx = 1,
// the covariance of the maximum likelihood estimate within the simplex is (Q⁻¹ − xxᵀ/Σx) / n for
// large n. At x_j = 0 it would call a topic surely absent, so Q is taken with each share raised to
// half a token's.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/kernels.h"
#include "killick/inverse.h"
#include "killick/table.h"

namespace killick {

/// No share can vary more than this. It is the standard error where the words say nothing.
constexpr double kLargestStandardError = 0.5;

/// 2 ln(2k/ε)
double hoeffding_factor(std::size_t topics, double confidence);

/// The intervals, cut to [0, 1]. Returns whether `likely`, a likelihood-based estimate, showed the
/// document to be a misfit.
bool guaranteed_intervals(const Inverse& inverse, const kernels::Document& document, double tokens,
                          double confidence, std::span<const double> likely, std::span<double> low,
                          std::span<double> high);

/// Takes time in proportion to V k².
void standard_errors(const Matrix& topics, std::span<const double> proportions, double tokens,
                     std::span<double> out);

}  // namespace killick
