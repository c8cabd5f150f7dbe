#include "learn/refine/held_out.h"

#include <algorithm>
#include <cmath>

#include "kernels/dense.h"
#include "learn/refine/refinement.h"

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

HeldOutFold::HeldOutFold(PassRunner& corpus, const FoldTotals& totals, Workers& workers)
    : corpus_(corpus), workers_(workers) {
  for (std::size_t fold = 1; fold < kFolds; ++fold) {
    if (totals.documents(fold) > totals.documents(fold_)) fold_ = fold;
  }
  other_tokens_ = totals.of(other_folds()).tokens;
  Matrix ones(other_tokens_.size(), 1);
  for (std::size_t w = 0; w < ones.rows(); ++w) ones(w, 0) = 1;
  word_frequency_perplexity_ =
      std::min(score_memberships(ones, {1}, 0.5), score_memberships(ones, {1}, 4));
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
  constexpr double kLeastGain = 0.002;
  constexpr double kLuckOfOneToken = 0.7;
  return perplexity > 0 && std::log(word_frequency_perplexity_ / perplexity) >
                               kLeastGain + (kLuckOfOneToken / std::sqrt(hidden_tokens_));
}

}  // namespace killick
