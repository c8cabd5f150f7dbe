// Finds the vertices of the simplex that the words' points fill.
//
// Pivoted QR takes, one at a time, the candidate farthest from the span of those already taken.
// Each choice is then revisited once, with all the others held.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/table.h"
#include "killick/tuning.h"
#include "killick/workers.h"

namespace killick {

/// One row for each dimension, or fewer if the points do not span the space.
std::vector<std::size_t> find_anchors(const Matrix& points, const Tuning& tuning, Workers& workers);

/// A refined topic keeps its anchor if it still has enough of that word's tokens. Otherwise it
/// takes the word that is most surely its own, by the expected word-topic counts.
std::vector<std::size_t> surviving_anchors(const Matrix& counts, const std::vector<double>& tokens,
                                           std::vector<std::size_t> anchors, const Tuning& tuning);

/// Sets P(topic | word) to 1 for each anchor and its own topic.
void give_anchors_to_their_topics(const std::vector<std::size_t>& anchors, Matrix& memberships);

Matrix select_rows(const Matrix& matrix, const std::vector<std::size_t>& rows);

/// Sets `out` to the products of the rows with a vector, which is a matrix of one row.
void dot_with_rows(const Matrix& rows, const Matrix& vector, std::vector<float>& out,
                   Workers& workers);

}  // namespace killick
