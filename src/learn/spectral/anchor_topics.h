// The first half of learning: from co-occurrence to anchors, and from anchors to topics.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "killick/options.h"
#include "killick/passes.h"
#include "learn/spectral/subspace.h"
#include "learn/start.h"
#include "passes/word_totals.h"

namespace killick {

struct AnchorTopics {
  Start start;
  std::vector<std::size_t> anchors;
  Matrix anchor_points;
  Subspace subspace;
  /// The embedding's points if it had fewer dimensions than topics, and otherwise empty. Such
  /// topics are only a start (spread.h).
  Matrix word_points;

  [[nodiscard]] bool are_spread() const { return word_points.rows() > 0; }
};

/// Learns from the documents of some folds, whose totals are given. Throws TooManyTopics.
Embedding embed(PassRunner& corpus, FoldSet folds, const WordTotals& totals,
                const FitOptions& options, Workers& workers,
                std::optional<Eigenpairs> near = std::nullopt);

/// The embedding's number of topics, the themes among them. Throws TooManyTopics.
AnchorTopics anchor_topics_of(Embedding embedding, const WordTotals& totals, const Seeds& themes,
                              const FitOptions& options, Workers& workers);

}  // namespace killick
