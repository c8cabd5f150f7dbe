#include "learn/refine/held_out.h"

#include <algorithm>
#include <cmath>

#include "kernels/dense.h"
#include "learn/topics_from_counts.h"

namespace killick {

Completion complete_folds(PassRunner& corpus, FoldSet folds, Matrix topics,
                          std::vector<float> prior) {
  const CompletionRequest request{
      .folds = folds, .topics = std::move(topics), .prior = std::move(prior)};
  CompletionResult result;
  corpus.run(request, result);
  return {.log_likelihood = result.log_likelihood.value(),
          .hidden_tokens = result.hidden_tokens.value()};
}

HeldOutFold::HeldOutFold(PassRunner& corpus, const FoldTotals& totals, const Tuning& tuning,
                         Workers& workers)
    : corpus_(corpus), tuning_(tuning), workers_(workers) {
  for (std::size_t fold = 1; fold < kFolds; ++fold) {
    if (totals.documents(fold) > totals.documents(fold_)) fold_ = fold;
  }
  other_tokens_ = totals.of(other_folds()).tokens;
  Matrix ones(other_tokens_.size(), 1);
  for (std::size_t w = 0; w < ones.rows(); ++w) ones(w, 0) = 1;
  word_frequency_perplexity_ =
      std::min(score_memberships(ones, {1}, tuning.light_unigram_smoothing),
               score_memberships(ones, {1}, tuning.heavy_unigram_smoothing));
}

double HeldOutFold::score_topics(Matrix topics, std::vector<float> prior) {
  const Completion score =
      complete_folds(corpus_, only_fold(fold_), std::move(topics), std::move(prior));
  hidden_tokens_ = score.hidden_tokens;
  return hidden_tokens_ > 0 ? std::exp(-score.log_likelihood / hidden_tokens_) : 0;
}

double HeldOutFold::score_memberships(const Matrix& memberships, std::vector<float> prior,
                                      double smoothing) {
  Matrix counts = scale_rows(memberships, other_tokens_, workers_);
  return score_topics(topics_from_counts(std::move(counts), smoothing, workers_), std::move(prior));
}

bool HeldOutFold::beats_word_frequencies(double perplexity) const {
  if (perplexity <= 0) return false;
  const double gain = std::log(word_frequency_perplexity_ / perplexity);
  const double luck = tuning_.luck_of_one_token / std::sqrt(hidden_tokens_);
  return gain > tuning_.min_gain_over_unigram + luck;
}

}  // namespace killick
