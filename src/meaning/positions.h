// Documents' positions and their nearest landmarks, as killick/landmarks.h defines them. What a
// document gets depends on no other document.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "killick/embeddings.h"
#include "killick/landmarks.h"
#include "killick/text.h"
#include "killick/workers.h"

namespace killick {

/// Returns the length that it had. A vector of zeros stays so.
float make_unit(std::span<float> vector);

/// The rows from `begin` on of a larger array belong to the documents of some counts.
struct EmbeddedCounts {
  const Counts& counts;
  const Embeddings& embeddings;
  std::size_t begin = 0;
};

/// Of a run of documents. One with no embedding has zeros throughout.
struct Directions {
  Matrix centred;               // At unit length.
  Matrix projected;             // e
  std::vector<float> retained;  // The length of e before it was made a unit vector.
};

Directions directions_of(const Landmarks& landmarks, const EmbeddedCounts& documents,
                         std::size_t first, std::size_t last, Workers& workers);

/// √t, for one document.
void topics_by_words(const Landmarks& landmarks, const Counts& counts, std::size_t row,
                     std::span<float> roots);

struct Positions {
  Matrix points;
  /// The cosine between e and Σ m, or NaN if a document lacks either.
  std::vector<float> agreement;
};

Positions positions_of(const Landmarks& landmarks, const Directions& directions,
                       const Counts& counts, std::size_t first);

struct Placed {
  Placement placement;
  std::vector<float> agreement;
};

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
