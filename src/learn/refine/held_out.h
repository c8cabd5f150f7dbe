// Sets one fold aside, and scores topics on it by document completion (infer/completion.h).
#pragma once

#include <cstddef>
#include <vector>

#include "infer/completion.h"
#include "killick/passes.h"
#include "killick/tuning.h"
#include "killick/workers.h"
#include "passes/word_totals.h"

namespace killick {

Completion complete_folds(PassRunner& corpus, FoldSet folds, Matrix topics,
                          std::vector<float> prior);

/// Each score is a perplexity, or zero if the fold had no token to hide.
class HeldOutFold {
 public:
  /// Takes the fold with the most documents, since a small corpus leaves some empty.
  HeldOutFold(PassRunner& corpus, const FoldTotals& totals, const Tuning& tuning, Workers& workers);

  [[nodiscard]] std::size_t fold() const { return fold_; }
  [[nodiscard]] FoldSet other_folds() const { return kAllFolds & ~only_fold(fold_); }

  double score_topics(Matrix topics, std::vector<float> prior);

  /// The topics are made from P(topic | word) and the other folds' tokens.
  double score_memberships(const Matrix& memberships, std::vector<float> prior, double smoothing);

  /// The other folds' word frequencies as the only topic, at the better of two smoothings.
  [[nodiscard]] double word_frequency_perplexity() const { return word_frequency_perplexity_; }

  /// Whether a score is better than that by more than the luck of so small a fold.
  [[nodiscard]] bool beats_word_frequencies(double perplexity) const;

 private:
  PassRunner& corpus_;
  const Tuning& tuning_;
  Workers& workers_;
  std::size_t fold_ = 0;
  std::vector<double> other_tokens_;
  double hidden_tokens_ = 0;
  double word_frequency_perplexity_ = 0;
};

}  // namespace killick
