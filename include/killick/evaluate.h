#pragma once

#include <cstddef>
#include <vector>

#include "killick/model.h"
#include "killick/stored.h"
#include "killick/workers.h"

namespace killick {

struct Evaluation {
  /// Of half of each document's tokens, given the other half. The halves come from the document's
  /// content, so a test set scores the same in any order and when repeated. Lower is better.
  double perplexity = 0;
  /// The same for one topic that holds the model's overall word frequencies.
  double unigram_perplexity = 0;
  double scored_tokens = 0;
  double unknown_tokens = 0;

  /// For each topic, the mean normalised pointwise mutual information, from −1 to 1, over pairs of
  /// its most probable words, by the documents that hold them. A pair that never meets scores −1.
  std::vector<double> coherence;
  /// Top words that no document holds.
  std::vector<std::size_t> absent_words;
  /// The share of distinct words among all topics' most probable ones.
  double diversity = 0;
};

/// Throws Error if the documents have no word to score.
Evaluation evaluate(const Model& model, const StoredCounts& counts, Workers& workers,
                    std::size_t top_words = 10);

}  // namespace killick
