#include "passes/word_totals.h"

#include <numeric>

namespace killick {

double WordTotals::all_tokens() const { return std::accumulate(tokens.begin(), tokens.end(), 0.0); }

FoldTotals::FoldTotals(PassRunner& corpus) : words_(corpus.vocabulary_size()) {
  corpus.run(TotalsRequest{}, result_);
  all_ = of(kAllFolds);
}

WordTotals FoldTotals::of(FoldSet folds) const {
  const std::vector<double> zeros(words_);
  WordTotals totals{
      .tokens = zeros, .self_pairs = zeros, .repeats = zeros, .document_frequencies = zeros};
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    if (!has_fold(folds, fold)) continue;
    const TotalsResult::Fold& sums = result_.folds[fold];
    totals.documents += sums.documents.value();
    totals.fractions += sums.fractional_counts.value();
    for (std::size_t word = 0; word < words_; ++word) {
      totals.tokens[word] += sums.tokens[word].value();
      totals.self_pairs[word] += sums.self_pairs[word].value();
      totals.repeats[word] += sums.repeats[word].value();
      totals.document_frequencies[word] += sums.document_frequencies[word].value();
    }
  }
  return totals;
}

}  // namespace killick
