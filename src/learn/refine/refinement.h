// Improves the anchor topics by collapsed variational updates, one fold of documents at a time.
//
// Each fold f keeps its expected word-topic counts N_f. A step infers that fold's documents with
//
//     A_wj = (Σ_{g≠f} N_g,wj + β) / (Σ_{g≠f} Σ_w N_g,wj + V β),
//
// so that no document can reinforce its own words, and replaces N_f by the result N'. To converge
// in fewer passes it goes on to N' + μ (N' − N_f), cut at zero and scaled back to each word's
// tokens. The priors are learned along the way (prior.h). It ends when a pass moves few tokens
// between topics. Folds that are updated in one round count as one fold. The first passes may
// have one topic more (background.h).
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "killick/fit.h"
#include "killick/passes.h"
#include "learn/refine/ceilings.h"
#include "learn/refine/prior.h"
#include "learn/spectral/anchor_topics.h"
#include "passes/checkpoints.h"
#include "passes/word_totals.h"

namespace killick {

/// Word-topic counts plus the smoothing, scaled so that each topic sums to 1.
Matrix topics_from_counts(Matrix counts, double smoothing, Workers& workers);

/// Expected counts already spread each token over topics, so they need less than a sampler's β.
constexpr double kFinalSmoothingShare = 0.25;

class Refinement {
 public:
  /// Learns from the given folds. Seed words stay with their topics, and those stay under their
  /// ceilings.
  Refinement(PassRunner& corpus, const FoldTotals& totals, FoldSet folds, const AnchorTopics& start,
             const FitOptions& options, Workers& workers);

  /// Adds the counts of documents that are gone, which stay as they are, and their priors.
  void build_on(Matrix counts, const std::vector<float>& prior, double smoothing);

  struct Summary {
    int passes = 0;
    bool converged = false;
  };
  Summary run();

  /// Topics that owe none of their counts to the fold. Only the rows of its words are set, and
  /// refinement cannot go on afterwards.
  Matrix topics_without(std::size_t fold);

  [[nodiscard]] const std::vector<float>& prior() const { return prior_.prior(); }
  [[nodiscard]] double smoothing() const { return smoothing_; }

  /// Σ_f N_f. Frees the tables, so only the priors can be asked for afterwards.
  Matrix take_counts();

 private:
  /// The folds of one round, which count as one.
  struct Group {
    FoldSet folds = 0;
    Matrix counts;
    std::vector<double> tokens;  // By topic.
    std::vector<float> word_tokens;
  };

  [[nodiscard]] std::vector<float> working_prior() const;
  void pass_until(int passes, Summary& summary);
  void settle_background();
  void add_up_groups();
  double pass(float momentum);
  double exchange(Group* replaced, const Group& next, float momentum);
  [[nodiscard]] std::vector<double> tokens_by_topic(const Group* without = nullptr) const;
  CheckpointState state(Summary& summary);

  PassRunner& corpus_;
  Workers& workers_;
  double tolerance_;
  int max_passes_;
  Seeds seeds_;
  Ceilings ceilings_;
  std::vector<double> largest_shares_;
  double all_tokens_;
  std::vector<Group> groups_;
  std::size_t rounds_;  // The groups after these are never updated.
  bool has_background_;
  Matrix counts_;
  PriorEstimate prior_;
  double smoothing_ = kFirstSmoothing;
  ExpectationRequest request_;
  ExpectationResult result_;
};

}  // namespace killick
