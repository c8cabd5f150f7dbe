// How groups of documents word one topic: log ratios of P(word | topic), with clustered intervals.
//
// Sharing out tokens by inferred proportions would mistake how much a group says about a topic for
// how it says it. Pairs of tokens can tell the two apart. If a group has the topics A and the topic
// co-occurrence R, its word co-occurrence is Q = A R Aᵀ. With the unbiased B of unbiased.h,
//
//     Â = Q Bᵀ (B Q Bᵀ)⁻¹ = A (BA)⁻¹,
//
// in which neither R nor the documents' lengths appear. Groups with the same topics thus have the
// same Â, even if the model's topics are a little off. It is a regression of each token on its
// document's topics, with the document's other words as the instrument. Pairs of one word with
// itself are left out, since a document repeats its words for other reasons.
//
// Each group is compared with all the others together. A cluster's influence on Â_wj is its part of
// (QBᵀ − Â BQBᵀ)_w v, where v is column j of the inverse. A group that lacks a word by chance shows
// no variance, so the test also takes the variance that both sides would have with one spread for
// each token, and uses the larger.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "killick/counts.h"
#include "killick/model.h"
#include "killick/observations.h"
#include "killick/workers.h"

namespace killick {

/// One word in one group, against all the other groups.
struct WordContrast {
  std::size_t word = 0;  // A row of the model.
  double log_ratio = 0;
  double low = 0;
  double high = 0;
  double p = 0;
  double q = 0;  // Adjusted for the tests of every word in every group.
  /// The group's document that has the word and is otherwise most about the topic, if any.
  std::optional<std::size_t> example;
};

struct GroupWording {
  double freedom = 0;
  /// Empty if the group, or the rest, has too little of the topic or too few clusters.
  std::vector<WordContrast> words;
};

/// A result for each cell of the observations, whose rows are those of the counts and whose weights
/// are their tokens. `topic` is a position. Its likeliest words are compared, without those that it
/// hardly has a part in.
std::vector<GroupWording> compare_wording(const Model& model, const Counts& counts,
                                          const Observations& observed, std::size_t topic,
                                          double confidence, Workers& workers);

}  // namespace killick
