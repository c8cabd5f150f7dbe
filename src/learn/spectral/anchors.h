// Finds the vertices of the simplex that the words' points fill.
//
// Pivoted QR takes, one at a time, the candidate farthest from the span of those already taken.
// Each choice is then revisited once, with all the others held.
//
// Left alone, the search would pick whichever rare words noise had thrown farthest. Word w's
// distance from the centre has a relative error of about ½ r √(mean p / (k p_w)) from the words
// around it, with r the subspace's noise ratio, and of 1 / (distance · √documents) from the
// documents that it fell in. A point is doubted by several times its error, so the doubt vanishes
// as the corpus grows. Without a gap in the spectrum many sets of k topics fit alike, and a further
// doubt of words in few documents favours broad ones.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/table.h"
#include "killick/workers.h"
#include "learn/spectral/subspace.h"
#include "passes/word_totals.h"

namespace killick {

/// The words in enough documents for their points to be more than noise, most documents first. When
/// few are, the list is filled up to `at_least` words.
std::vector<std::size_t> anchor_candidates(const WordTotals& totals, std::size_t at_least);

/// The mean point of a token.
std::vector<double> centre_of(const Matrix& points, const WordTotals& totals);

/// The candidates' points, drawn toward the corpus's centre by the factor 1 / (1 + doubt).
Matrix trusted_points(const Matrix& points, const std::vector<std::size_t>& candidates,
                      const WordTotals& totals, const Subspace& subspace, Workers& workers);

/// One row for each dimension, or fewer if the points do not span the space.
std::vector<std::size_t> find_anchors(const Matrix& points, Workers& workers);

/// A refined topic keeps its anchor if it still has half of that word's tokens. Otherwise it takes
/// the word that is most surely its own, by the expected word-topic counts.
std::vector<std::size_t> surviving_anchors(const Matrix& counts, const std::vector<double>& tokens,
                                           std::vector<std::size_t> anchors);

Matrix select_rows(const Matrix& matrix, const std::vector<std::size_t>& rows);

}  // namespace killick
