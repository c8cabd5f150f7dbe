// From a start to a refinement.
#pragma once

#include "learn/refine/refinement.h"
#include "learn/start.h"

namespace killick {

/// A refinement of the start's topics on the given folds, ready to run. If the plan tries a
/// background (background.h), the first epochs have been run with it already. The start and the
/// options must outlive the refinement.
Refinement begin_refinement(PassRunner& corpus, const FoldTotals& totals, FoldSet folds,
                            const Start& start, const FitOptions& options, Workers& workers);

}  // namespace killick
