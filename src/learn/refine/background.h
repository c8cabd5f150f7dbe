// Gives refinement the chance of a background topic.
//
// Much text has a stock of general words that every document draws on. Such a topic has no anchor,
// so the start spreads its words over all topics, and with few topics refinement does not gather
// them again. A first, short refinement therefore has one topic more, which starts with a part of
// each word: the more evenly the topics share the word, the larger the part.
//
// Then one topic must go. Either the background is dissolved, or two of the most alike topics
// merge; whichever predicts a fold best from the other folds. Topics i and j with tokens N are the
// more alike, the smaller is (1 − Σ_w √(A_wi A_wj)) · H^c. H = −Σ N log(N / ΣN) is the most that
// their merging could lose, and the low power c spares small topics that are distinct.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "killick/table.h"
#include "killick/tuning.h"
#include "killick/workers.h"
#include "learn/refine/fold_counts.h"

namespace killick {

/// P(topic | word) with the background as the last topic.
Matrix with_background(const Matrix& memberships, const std::vector<double>& tokens,
                       const Tuning& tuning, Workers& workers);

/// A way back to k topics. The last topic takes the place of the one that goes.
struct Reduction {
  std::size_t removed;
  std::optional<std::size_t> heir;  // With none, each word's other topics share its tokens.

  [[nodiscard]] Matrix of_counts(const Matrix& counts, Workers& workers) const;
  [[nodiscard]] std::vector<float> of_prior(std::vector<float> prior) const;
};

/// The few that are worth a trial, given the word-topic counts. Dissolving comes first.
std::vector<Reduction> likely_reductions(const Matrix& counts, const Tuning& tuning,
                                         Workers& workers);

/// The step between the two refinements: the counts and the prior after the best reduction.
FoldCounts settle_background(FoldCounts state, PassRunner& corpus, const Tuning& tuning,
                             Workers& workers);

}  // namespace killick
