// What refinement has learned so far. One refinement hands it on to the next.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "killick/options.h"
#include "killick/workers.h"
#include "learn/refine/fold_table.h"
#include "learn/refine/prior.h"
#include "learn/start.h"
#include "passes/word_totals.h"

namespace killick {

/// The folds that one round updates, which count as one fold.
struct FoldGroup {
  FoldSet folds = 0;
  FoldTable counts;  // N_f
  std::vector<double> topic_tokens;
};

struct FoldCounts {
  /// One for each round. Any folds that are left out follow, as a group with no counts.
  std::vector<FoldGroup> groups;
  std::size_t rounds = 0;

  /// The counts of documents that are gone, if any, which the Start owns.
  const Matrix* earlier = nullptr;
  std::vector<double> earlier_tokens;

  Matrix total;  // Of all of those.
  PriorEstimate prior;
  double smoothing = 0;
  int epochs = 0;

  /// Sets the total anew, without the rounding errors that a running total gathers.
  void add_up(Workers& workers);

  [[nodiscard]] std::vector<double> topic_tokens(const FoldGroup* without = nullptr) const;
};

/// Divides each word's tokens in the given folds among the topics, by P(topic | word). The priors
/// are the earlier documents', or else the tuning's first ones.
FoldCounts first_counts(const Matrix& memberships, const std::optional<EarlierDocuments>& earlier,
                        const FoldTotals& totals, FoldSet folds, const FitOptions& options,
                        Workers& workers);

}  // namespace killick
