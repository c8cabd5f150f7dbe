#include "killick/evaluate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/in_order.h"
#include "evaluate/coherence.h"
#include "infer/completion.h"
#include "kernels/views.h"
#include "killick/error.h"

namespace killick {
namespace {

Completion complete_all(const Matrix& topics, std::span<const float> prior,
                        const StoredCounts& counts, Workers& workers) {
  Completion total;
  const auto make = [&](std::size_t block, std::size_t) {
    const Counts some = counts.read(block);
    Completer completer(topics, prior, kInferenceSweeps);
    std::vector<Completion> scores(some.documents());
    for (std::size_t d = 0; d < scores.size(); ++d) {
      scores[d] = completer.complete(kernels::document_of(some, d), some.fingerprint(d));
    }
    return scores;
  };
  in_order(workers, counts.blocks(), make, [&](std::size_t, const auto& scores) {
    for (const Completion& score : scores) {
      total.log_likelihood += score.log_likelihood;
      total.hidden_tokens += score.hidden_tokens;
      total.unknown_tokens += score.unknown_tokens;
    }
  });
  return total;
}

double perplexity(const Completion& score) {
  return std::exp(-score.log_likelihood / score.hidden_tokens);
}

Matrix word_frequencies(const Model& model) {
  const std::vector<double> shares = model.overall_shares();
  Matrix frequencies(model.word_count(), 1);
  for (std::size_t w = 0; w < model.word_count(); ++w) {
    frequencies(w, 0) = static_cast<float>(
        std::inner_product(shares.begin(), shares.end(), model.topics.data(w), 0.0));
  }
  return frequencies;
}

}  // namespace

Evaluation evaluate(const Model& model, const StoredCounts& counts, Workers& workers,
                    std::size_t top_words) {
  constexpr std::size_t kMaxTopWords = 1000;
  model.check_columns(counts.vocabulary_size());
  if (top_words < 2 || top_words > kMaxTopWords) {
    throw Error(ErrorCode::kInvalidOption, "coherence needs from 2 to 1000 top words", "top_words");
  }
  workers.report("evaluating", 0);
  const Completion score = complete_all(model.topics, model.prior(), counts, workers);
  if (score.hidden_tokens == 0)
    throw Error("these documents have too few of the model's words to score");
  constexpr double kTimeInCompletion = 0.7;  // Roughly; it only moves the progress bar.
  workers.report("evaluating", kTimeInCompletion);
  Evaluation result;
  result.perplexity = perplexity(score);
  result.scored_tokens = score.hidden_tokens;
  result.unknown_tokens = score.unknown_tokens;
  result.unigram_perplexity =
      perplexity(complete_all(word_frequencies(model), std::vector{1.0F}, counts, workers));
  Coherence coherence = coherence_of(model.top_words(top_words, 0), counts, workers);
  result.coherence = std::move(coherence.by_topic);
  result.absent_words = std::move(coherence.absent_words);
  result.diversity = coherence.diversity;
  return result;
}

}  // namespace killick
