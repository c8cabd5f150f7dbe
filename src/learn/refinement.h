// Improves the anchor topics by collapsed variational updates, one fold of documents at a time.
//
// Each fold f keeps its expected word-topic counts N_f. A step infers that fold's documents with
//
//     A_wj = (Σ_{g≠f} N_g,wj + β) / (Σ_{g≠f} Σ_w N_g,wj + V β),
//
// so that no document can reinforce its own words, and replaces N_f by the result N'. To converge
// in fewer passes it goes on to N' + μ (N' − N_f), cut at zero and scaled back to each word's
// tokens. The priors are learned along the way (prior.h). It ends when a pass moves few tokens
// between topics.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "killick/fit.h"
#include "learn/anchor_topics.h"
#include "learn/passes.h"
#include "learn/prior.h"
#include "learn/word_totals.h"

namespace killick {

/// Word-topic counts plus the smoothing, scaled so that each topic sums to 1.
Matrix topics_from_counts(Matrix counts, double smoothing, Workers& workers);

class Refinement {
 public:
  /// Learns from the given folds. Seed words stay with their topics.
  Refinement(PassRunner& corpus, const FoldTotals& totals, FoldSet folds, const AnchorTopics& start,
             Workers& workers);

  struct Summary {
    int passes = 0;
    bool converged = false;
  };
  Summary run(const FitOptions& options);

  /// Topics that owe none of their counts to the fold. Only the rows of its words are set.
  const Matrix& topics_without(std::size_t fold);

  [[nodiscard]] const std::vector<float>& prior() const { return prior_.prior(); }
  [[nodiscard]] double smoothing() const { return smoothing_; }

  /// Σ_f N_f. Frees the tables, so only the priors can be asked for afterwards.
  Matrix take_counts();

 private:
  [[nodiscard]] std::vector<float> working_prior() const;
  double pass(float momentum);
  double exchange(FoldSet replaced, std::size_t fold, std::size_t next, float momentum);
  [[nodiscard]] std::vector<double> tokens_by_topic(FoldSet folds) const;

  PassRunner& corpus_;
  Workers& workers_;
  std::vector<std::size_t> folds_;
  Seeds seeds_;
  std::vector<double> largest_shares_;
  double all_tokens_;
  std::vector<std::uint8_t> folds_of_word_;
  std::array<Matrix, kFolds> fold_counts_;
  std::array<std::vector<double>, kFolds> fold_tokens_;  // By topic.
  Matrix counts_;
  PriorEstimate prior_;
  double smoothing_ = kFirstSmoothing;
  PassRequest request_;
  PassResult result_;
};

}  // namespace killick
