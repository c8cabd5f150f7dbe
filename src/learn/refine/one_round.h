// A taste of refinement, for an eighth of an epoch's work and none of its tables.
#pragma once

#include <vector>

#include "killick/passes.h"
#include "killick/workers.h"
#include "passes/word_totals.h"

namespace killick {

/// P(topic | word) in the given folds, after the largest of them has been inferred anew with the
/// topics that `memberships` give.
Matrix after_one_round(const Matrix& memberships, const std::vector<float>& prior, double smoothing,
                       PassRunner& corpus, const FoldTotals& totals, FoldSet folds,
                       Workers& workers);

}  // namespace killick
