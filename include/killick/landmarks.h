// How an embedding becomes a few extra words.
//
// A document has a *position*, which is a unit vector along
//
//     ( unit(e + a · unit(Σ_w m_w)),  √b · unit(√t − t̄) ).
//
// Here e is its embedding, centred, projected on the leading principal axes and made a unit vector.
// m_w is the mean of e over the training documents that hold word w, times its own length, so that
// a word counts as far as its documents agree. t is Σ_w y_w P(j | w)³, scaled to sum to 1, under
// topics that were learned from words alone. So rare words that an encoder blurs, such as the names
// of products, still keep their documents together.
//
// A *landmark* is the mean position of a few training documents. There are several independent sets
// of them, and a document has a token for each of its nearest in every set. After those come the
// *descriptions* of themes: a document has tokens for the nearest one, if it is near enough.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "killick/counts.h"
#include "killick/table.h"

namespace killick {

struct Landmarks {
  /// The name of whatever made the embeddings, or empty if that is not known.
  std::string encoder;

  std::vector<float> mean;
  Matrix axes;                      // A row for each dimension of an embedding.
  Matrix word_meanings;             // m. Words that an update added have no row.
  Matrix word_topics;               // P(j | w)³
  std::vector<float> usual_topics;  // t̄
  double weight_of_meanings = 0;    // a
  double weight_of_topics = 0;      // b

  /// A column for each landmark, one set after another.
  Matrix points;
  std::size_t sets = 0;
  std::size_t nearest = 0;  // In each set.
  float tokens = 1;         // For each of those.

  /// A column for each. A document is near enough from the least cosine on, and from the sure one
  /// on it has the tokens even if another description is nearer.
  Matrix descriptions;
  std::vector<float> least_cosines;
  std::vector<float> sure_cosines;
  float description_tokens = 0;

  /// Of the training documents: the mean cosine between e and Σ m.
  double usual_agreement = 0;
  /// Most of them have the low closeness or more, and hardly any has less than the least.
  double low_closeness = 0;
  double least_closeness = 0;

  /// The number of extra words.
  [[nodiscard]] std::size_t size() const { return points.columns() + descriptions.columns(); }

  /// Throws Error unless the parts fit together and every number is finite.
  void check() const;

  /// For machines that run the same release; it is no storage format.
  [[nodiscard]] std::string to_bytes() const;
  static Landmarks from_bytes(std::string_view bytes);
};

/// Where some documents lie among a model's landmarks.
struct Placement {
  /// The extra words. A document with no embedding has none.
  Counts counts;
  /// The mean cosine of each embedding with its landmarks, whatever the document's words are.
  std::vector<float> closeness;
};

}  // namespace killick
