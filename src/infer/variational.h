// Mean-field inference for one document (Blei, Ng and Jordan, 2003), as gensim and scikit-learn run
// it:
//
//     γ_j ← α_j + θ_j Σ_w y_w E_wj / (Eθ)_w,    θ_j = exp ψ(γ_j),
//
// from γ = 1, until γ's mean change is under 0.001 or 100 steps have passed. The answer is γ / Σγ.
// E is the model's variational topics if it has them, and otherwise its topics.
#pragma once

#include <span>

#include "kernels/kernels.h"
#include "killick/model.h"

namespace killick {

void variational_proportions(const Model& model, const kernels::Document& document,
                             std::span<double> out);

}  // namespace killick
