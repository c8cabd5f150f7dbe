// Improves the anchor topics by collapsed variational updates, one fold of documents at a time.
//
// Each fold f keeps its expected word-topic counts N_f (fold_table.h). A step infers that fold's
// documents with
//
//     A_wj = (Σ_{g≠f} N_g,wj + β) / (Σ_{g≠f} Σ_w N_g,wj + V β),
//
// so that no document can reinforce its own words, and replaces N_f by the result N'. To converge
// in fewer epochs it goes on to N' + μ (N' − N_f), cut at zero and scaled back to each word's
// tokens. The priors are learned along the way (prior.h).
//
// A *round* is one such step, and costs one pass; folds that are updated in one round count as one
// fold. An *epoch* is a round for every fold. Refinement ends when an epoch moves few tokens
// between topics.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "killick/options.h"
#include "killick/passes.h"
#include "learn/refine/ceilings.h"
#include "learn/refine/fold_counts.h"
#include "passes/checkpoints.h"
#include "passes/word_totals.h"

namespace killick {

/// Seed words stay with their topics, and those stay under their sizes and their ceilings.
struct ThemeLimits {
  Seeds seeds;                         // For each topic.
  std::vector<double> largest_shares;  // For each topic.
  Ceilings ceilings;
};

/// Has the same number of topics all its life. refine.h makes one from a Start.
class Refinement {
 public:
  Refinement(PassRunner& corpus, const FoldTotals& totals, FoldCounts state, ThemeLimits limits,
             const FitOptions& options, Workers& workers);

  /// Runs until it converges or has had so many epochs, counting those of earlier refinements.
  void run_until(int epochs);

  [[nodiscard]] int epochs() const { return state_.epochs; }
  [[nodiscard]] bool converged() const { return converged_; }
  [[nodiscard]] const std::vector<float>& prior() const { return state_.prior.prior(); }
  [[nodiscard]] double smoothing() const { return state_.smoothing; }

  /// Topics that owe none of their counts to the fold. Only the rows of its words are set, and
  /// refinement cannot go on afterwards.
  Matrix topics_without(std::size_t fold);

  /// Σ_f N_f. Frees the tables, so only the priors and the epochs can be asked for afterwards.
  Matrix take_counts();

  /// All that it has learned, for another refinement to go on from. Frees the other tables.
  FoldCounts take_state();

 private:
  [[nodiscard]] std::vector<float> working_prior() const;
  double run_epoch(float momentum);
  double exchange(FoldGroup* replaced, const FoldGroup& next, float momentum);
  [[nodiscard]] std::uint64_t checkpoint_key(int epochs) const;
  CheckpointState checkpoint_state();

  PassRunner& corpus_;
  const FitOptions& options_;
  Workers& workers_;
  FoldCounts state_;
  ThemeLimits limits_;
  double all_tokens_;  // Of the folds that are updated.
  bool converged_ = false;
  ExpectationRequest request_;
  ExpectationResult result_;
};

}  // namespace killick
