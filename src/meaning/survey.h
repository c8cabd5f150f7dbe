// Learns all that killick/landmarks.h describes, from a sample.
//
// Embeddings are used only if they have to do with the words. For each word, take the mean cosine
// between the centred embeddings of two different documents that hold it. The mean of that over the
// words is about zero for embeddings that are random or out of order, and must be clearly above.
#pragma once

#include <optional>
#include <vector>

#include "killick/landmarks.h"
#include "killick/meaning.h"
#include "meaning/positions.h"

namespace killick {

double median_length(const Counts& counts);

/// Nothing if the embeddings fail that test. Each of the sample's documents must have one.
std::optional<Landmarks> survey(const EmbeddedCounts& sample,
                                const std::vector<DescribedTheme>& described,
                                const FitOptions& options, Workers& workers);

/// `in_set` landmarks for each set, as columns, among documents whose positions are the rows.
Matrix landmark_points(const Matrix& positions, std::size_t axes, std::size_t sets,
                       std::size_t in_set, Workers& workers);

}  // namespace killick
