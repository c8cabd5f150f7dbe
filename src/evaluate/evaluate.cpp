#include "killick/evaluate.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "infer/completion.h"
#include "kernels/views.h"
#include "killick/error.h"

namespace killick {
namespace {

using Documents = std::vector<std::size_t>;

Completion complete_all(const Matrix& topics, std::span<const float> prior, const Counts& counts,
                        Workers& workers) {
  std::vector<Completion> scores(counts.documents());
  workers.for_ranges(scores.size(), 64, [&](std::size_t begin, std::size_t end, std::size_t) {
    Completer completer(topics, prior, kInferenceSweeps);
    for (std::size_t d = begin; d < end; ++d) {
      scores[d] = completer.complete(kernels::document_of(counts, d), counts.fingerprint(d));
    }
  });
  Completion total;
  for (const Completion& score : scores) {
    total.log_likelihood += score.log_likelihood;
    total.hidden_tokens += score.hidden_tokens;
    total.unknown_tokens += score.unknown_tokens;
  }
  return total;
}

double perplexity(const Completion& score) {
  return std::exp(-score.log_likelihood / score.hidden_tokens);
}

Matrix word_frequencies(const Model& model) {
  Matrix frequencies(model.word_count(), 1);
  for (std::size_t w = 0; w < model.word_count(); ++w) {
    frequencies(w, 0) = static_cast<float>(
        std::inner_product(model.shares.begin(), model.shares.end(), model.topics.data(w), 0.0));
  }
  return frequencies;
}

double npmi(const Documents& a, const Documents& b, double documents) {
  Documents common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  const auto share = [&](const Documents& some) {
    return static_cast<double>(some.size()) / documents;
  };
  if (common.empty()) return -1;
  if (share(common) == 1) return 0;  // Words that are everywhere say nothing about each other.
  return std::log(share(common) / (share(a) * share(b))) / -std::log(share(common));
}

void add_coherence(const Model& model, const Counts& counts, std::size_t count, Workers& workers,
                   Evaluation& result) {
  const auto top = model.top_words(count, 0);
  std::map<std::size_t, Documents> documents_of;
  std::vector<Documents*> list_of_word(model.word_count());
  double listed = 0;
  for (const auto& words : top) {
    for (const auto word : words) list_of_word[word] = &documents_of[word];
    listed += static_cast<double>(words.size());
  }
  for (std::size_t d = 0; d < counts.documents(); ++d) {
    for (const auto word : counts.words(d)) {
      if (list_of_word[word] != nullptr) list_of_word[word]->push_back(d);
    }
  }
  result.diversity = static_cast<double>(documents_of.size()) / listed;
  for (const auto& [word, documents] : documents_of) {
    if (documents.empty()) result.absent_words.push_back(word);
  }
  result.coherence.resize(top.size());
  workers.for_each(top.size(), [&](std::size_t topic, std::size_t) {
    const auto& words = top[topic];
    const auto pairs = static_cast<double>(words.size() * (words.size() - 1)) / 2;
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        result.coherence[topic] += npmi(*list_of_word[words[i]], *list_of_word[words[j]],
                                        static_cast<double>(counts.documents())) /
                                   pairs;
      }
    }
  });
}

}  // namespace

Evaluation evaluate(const Model& model, const Counts& counts, Workers& workers,
                    std::size_t top_words) {
  constexpr std::size_t kMaxTopWords = 1000;
  model.check_columns(counts.vocabulary_size());
  if (top_words < 2 || top_words > kMaxTopWords)
    throw Error("coherence needs from 2 to 1000 top words");
  workers.report("evaluating", 0);
  const Completion score = complete_all(model.topics, model.prior, counts, workers);
  if (score.hidden_tokens == 0)
    throw Error("these documents have too few of the model's words to score");
  workers.report("evaluating", 0.7);
  Evaluation result;
  result.perplexity = perplexity(score);
  result.scored_tokens = score.hidden_tokens;
  result.unknown_tokens = score.unknown_tokens;
  result.unigram_perplexity =
      perplexity(complete_all(word_frequencies(model), std::vector{1.0F}, counts, workers));
  add_coherence(model, counts, top_words, workers, result);
  return result;
}

}  // namespace killick
