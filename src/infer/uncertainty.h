// Standard errors of one document's proportions, if its n words are independent draws from Ax.
//
// The Fisher information of one word is Q = Σ_w A_w A_wᵀ / (Ax)_w. Since Qx = 1, the covariance of
// the maximum likelihood estimate within the simplex is (Q⁻¹ − xxᵀ/Σx) / n for large n. At x_j = 0
// it would call a topic surely absent, so Q is taken with each share raised to half a token's.
#pragma once

#include <span>

#include "killick/table.h"

namespace killick {

/// No share can vary more than this. It is the standard error where the words say nothing.
constexpr double kLargestStandardError = 0.5;

/// Takes time in proportion to V k².
void standard_errors(const Matrix& topics, std::span<const double> proportions, double tokens,
                     std::span<double> out);

}  // namespace killick
