// The first half of learning: from co-occurrence to anchors, and from anchors to topics.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/fit.h"
#include "learn/spectral/subspace.h"
#include "learn/spectral/themes.h"
#include "passes/passes.h"
#include "passes/word_totals.h"

namespace killick {

struct AnchorTopics {
  Matrix memberships;  // P(topic | word), a row for each word.
  std::vector<std::size_t> anchors;
  Seeds seeds;                         // For each topic.
  std::vector<double> largest_shares;  // That each topic should grow to: 1 unless it is narrow.
  Matrix anchor_points;
  Subspace subspace;
};

/// Learns from the documents of some folds, whose totals are given. Throws TooManyTopics.
Embedding embed(PassRunner& corpus, FoldSet folds, const WordTotals& totals, std::size_t topics,
                std::size_t folds_per_round, Workers& workers);

/// One topic for each dimension, the themes among them. Throws TooManyTopics.
AnchorTopics anchor_topics_of(Embedding embedding, const WordTotals& totals, const Seeds& themes,
                              Recovery recovery, Workers& workers);

}  // namespace killick
