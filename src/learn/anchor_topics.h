// The first half of learning: from co-occurrence to anchors, and from anchors to topics.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/fit.h"
#include "learn/passes.h"
#include "learn/subspace.h"
#include "learn/word_totals.h"

namespace killick {

struct AnchorTopics {
  Matrix memberships;  // P(topic | word), a row for each word.
  std::vector<std::size_t> anchors;
  Matrix anchor_points;
  Subspace subspace;
};

/// Learns from the documents of some folds. Throws TooManyTopics.
AnchorTopics learn_anchor_topics(PassRunner& corpus, FoldSet folds, const WordTotals& totals,
                                 const FitOptions& options, Workers& workers);

}  // namespace killick
