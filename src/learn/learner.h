// The one learning algorithm: anchor topics, their refinement, and the choice between the two.
//
// Refinement is far better on real text, but it is an approximation that assumes Dirichlet
// proportions, so its error has a floor. The anchor estimate has none when the corpus really has k
// topics with anchors. So the start is learned without one fold, and refinement is kept only if it
// clearly predicts that fold better. The plan says by how much. Seeded topics need refinement to
// grow, so they always keep it, as do topics that were spread from fewer dimensions. In a large
// corpus with a wide gap, one round is tried first, and if it gains next to nothing that is all.
#pragma once

#include "killick/model.h"
#include "killick/options.h"
#include "killick/passes.h"
#include "killick/workers.h"
#include "learn/seeds.h"

namespace killick {

/// A model over the runner's words, with its topics in no particular order and numbered by it. Only
/// the themes have names. Their seeds are given in the order of the options' themes.
///
/// The model may have one topic more than was asked for, which the caller drops (spare_topic.h).
Model learn(PassRunner& corpus, const FitOptions& options, const Seeds& themes, Workers& workers);

}  // namespace killick
