// Documents' nearest landmarks. What a document gets depends on no other document.
#pragma once

#include <span>
#include <vector>

#include "killick/text.h"
#include "killick/workers.h"
#include "meaning/positions.h"

namespace killick {

struct Placed {
  Placement placement;
  std::vector<float> agreement;
};

/// Throws Error unless the embeddings have the rows and the dimensions that they need.
void check_shape(const Landmarks& landmarks, const EmbeddedCounts& documents);

/// The counts may have further columns, for words that the landmarks do not know.
Placed find_nearest(const Landmarks& landmarks, const EmbeddedCounts& documents, Workers& workers);

double quantile_of(std::vector<float> closeness, double share);
/// What further documents of the same kind seldom fall below.
double least_closeness_of(const std::vector<float>& closeness);

/// The same for new documents, which may have had further, `unknown` tokens. Throws Error if their
/// embeddings cannot be of the same kind.
Placement place_checked(const Landmarks& landmarks, const EmbeddedCounts& documents,
                        std::span<const UnknownTokens> unknown, Workers& workers);

}  // namespace killick
