// Gives refinement the chance of a background topic.
//
// Much text has a stock of general words that every document draws on. Such a topic has no anchor,
// so the start spreads its words over all topics, and with few topics refinement does not gather
// them again. The first passes therefore have one topic more, which starts with a part of each
// word: the more evenly the topics share the word, the larger the part.
//
// Then one topic must go. Either the background is dissolved, or two of the most alike topics
// merge; whichever predicts a fold best from the other folds. Topics i and j with tokens N are the
// more alike, the smaller is (1 − Σ_w √(A_wi A_wj)) · H^0.3. H = −Σ N log(N / ΣN) is the most that
// their merging could lose, and its low power spares small topics that are distinct.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "killick/table.h"
#include "killick/workers.h"
#include "learn/spectral/anchor_topics.h"

namespace killick {

/// With more topics, one of them turns into a background unaided.
constexpr std::size_t kMostTopicsForBackground = 47;

/// Not where a gap in the spectrum says that k topics fit, nor among themes.
bool tries_background(const AnchorTopics& start);

/// P(topic | word) with the background as the last topic.
Matrix with_background(const Matrix& memberships, const std::vector<double>& tokens,
                       Workers& workers);

/// A way back to k topics. The last topic takes the place of the one that goes.
struct Reduction {
  std::size_t removed;
  std::optional<std::size_t> heir;  // With none, each word's other topics share its tokens.

  [[nodiscard]] Matrix of_counts(const Matrix& counts, Workers& workers) const;
  [[nodiscard]] std::vector<float> of_prior(std::vector<float> prior) const;
};

/// The few that are worth a trial, given the word-topic counts. Dissolving comes first.
std::vector<Reduction> likely_reductions(const Matrix& counts, Workers& workers);

}  // namespace killick
