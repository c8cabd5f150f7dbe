// The words that may be anchors, and how far their points can be believed.
//
// Left alone, the search for anchors would pick whichever rare words noise had thrown farthest.
// Word w's distance from the centre has a relative error of about ½ r √(mean p / (k p_w)) from the
// words around it, with r the noise ratio, and of 1 / (distance · √documents) from the documents
// that it fell in. A point is shrunk toward the centre by several times its error, so the shrinkage
// vanishes as the corpus grows. Where the plan prefers broad anchors, words in few documents are
// shrunk further.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/plan.h"
#include "killick/table.h"
#include "killick/tuning.h"
#include "killick/workers.h"
#include "passes/word_totals.h"

namespace killick {

/// The words in enough documents for their points to be more than noise, most documents first. When
/// few are, the list is filled up to `at_least` words.
std::vector<std::size_t> anchor_candidates(const WordTotals& totals, std::size_t at_least,
                                           const Plan& plan, const Tuning& tuning);

/// The mean point of a token.
std::vector<double> centre_of(const Matrix& points, const WordTotals& totals);

/// The candidates' points, drawn toward the centre by the factor 1 / (1 + shrinkage).
Matrix shrunk_points(const Matrix& points, const std::vector<std::size_t>& candidates,
                     const WordTotals& totals, const Plan& plan, const Tuning& tuning,
                     Workers& workers);

}  // namespace killick
