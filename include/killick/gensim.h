// Solves for the topics behind gensim's expElogbeta, the only part that it saves unpickled.
//
// A topic's Dirichlet parameters λ are its expected counts plus the prior η, and gensim saves
// E_w = exp(ψ(λ_w) − ψ(Σλ)). Given Σλ each λ_w follows, so Σλ is the root of one equation.
//
// In single precision E_w underflows to zero once λ_w is under about 0.01, which the default
// η = 1/k is from about 100 topics on. Such a word has next to no count in the topic, so its λ_w
// is η.
#pragma once

#include <optional>
#include <string>

#include "killick/table.h"

namespace killick {

/// λ for each row of E, which is topics × words. `beta` is η, and `name` is for messages. Throws
/// Error if the matrix is no such E, or if too much of it has underflowed and there is no `beta`.
Table<double> gensim_parameters(Table<double> saved, std::optional<double> beta,
                                const std::string& name);

}  // namespace killick
