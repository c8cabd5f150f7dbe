// Documents' positions, as killick/landmarks.h defines them. All runs on the calling thread.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "killick/embeddings.h"
#include "killick/landmarks.h"

namespace killick {

/// Returns the length that it had. A vector of zeros stays so.
float make_unit(std::span<float> vector);

/// Some counts, whose documents have the listed `rows` of an array, or else those from `begin` on.
struct EmbeddedCounts {
  const Counts& counts;
  const Embeddings& embeddings;
  std::size_t begin = 0;
  // NOLINTNEXTLINE(readability-redundant-member-init): callers may then leave it out unwarned.
  std::span<const std::size_t> rows = {};

  /// Throws Error unless the array has a row for each document.
  void check_rows() const;

  /// As Embeddings::read.
  [[nodiscard]] bool read(std::size_t document, std::span<float> direction) const {
    return embeddings.read(rows.empty() ? begin + document : rows[document], direction);
  }
};

/// Of a run of documents. One with no embedding has zeros throughout.
struct Directions {
  Matrix centred;               // At unit length.
  Matrix projected;             // e
  std::vector<float> retained;  // The length of e before it was made a unit vector.
};

Directions directions_of(const Landmarks& landmarks, const EmbeddedCounts& documents,
                         std::size_t first, std::size_t last);

/// Sets the one row of `roots` to √t.
void topics_by_words(const Landmarks& landmarks, const Counts& counts, std::size_t row,
                     Matrix& roots);

struct Positions {
  Matrix points;
  /// The cosine between e and Σ m, or NaN if a document lacks either.
  std::vector<float> agreement;
};

/// `projected` has e for the documents from `first` on.
Positions positions_of(const Landmarks& landmarks, const Matrix& projected, const Counts& counts,
                       std::size_t first);

}  // namespace killick
