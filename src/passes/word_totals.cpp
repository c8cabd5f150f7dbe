#include "passes/word_totals.h"

#include <numeric>

namespace killick {

double WordTotals::all_tokens() const { return std::accumulate(tokens.begin(), tokens.end(), 0.0); }

FoldTotals::FoldTotals(PassRunner& corpus) : words_(corpus.vocabulary_size()) {
  corpus.run(PassRequest{}, result_);
  all_ = of(kAllFolds);
}

WordTotals FoldTotals::of(FoldSet folds) const {
  const std::vector<double> zeros(words_);
  WordTotals totals{.tokens = zeros, .self_pairs = zeros, .repeats = zeros, .occurrences = zeros};
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    if (!has_fold(folds, fold)) continue;
    std::size_t next = fold * sums_in_a_fold(words_);
    totals.documents += result_.sum(next++);
    totals.fractions += result_.sum(next++);
    for (std::size_t word = 0; word < words_; ++word) {
      totals.tokens[word] += result_.sum(next++);
      totals.self_pairs[word] += result_.sum(next++);
      totals.repeats[word] += result_.sum(next++);
      totals.occurrences[word] += result_.sum(next++);
    }
  }
  return totals;
}

}  // namespace killick
