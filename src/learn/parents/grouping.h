// Groups a model's topics under parents, and changes no topic.
//
// Two topics are alike in two ways. Their words may be alike: the cosine between their √A_j, less
// the mean of those. And a fit with few topics may put them together, which it can
// tell from whole documents where they share few words. With P(c | w) from such a *coarse* fit and
// s its shares, that is the cosine between the vectors (Σ_w A_wj P(c | w) − s_c) / √s_c. One coarse
// fit has its accidents, so four are averaged, with from half to twice as many topics as parents.
// The topics are then grouped by the sum of the two (ward.h).
//
// If the number of parents is left open, it is the largest of a few readable numbers at which a
// coarse fit is stable, or else the most stable of them.
#pragma once

#include <cstdint>
#include <vector>

#include "killick/model.h"
#include "killick/passes.h"
#include "killick/workers.h"

namespace killick {

/// As the options ask. `columns` has the model's row for each of the runner's words. The parents
/// have no names yet.
void group_topics(Model& model, PassRunner& corpus, const std::vector<std::uint32_t>& columns,
                  const FitOptions& options, Workers& workers);

}  // namespace killick
