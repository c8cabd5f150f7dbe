#pragma once

#include <cstddef>
#include <vector>

#include "killick/passes.h"

namespace killick {

/// What some documents hold of each word, in the notation of killick/passes.h.
struct WordTotals {
  double documents = 0;
  double fractions = 0;            // Counts that are not whole.
  std::vector<double> tokens;      // Σ ω y, which is also the row sum of the co-occurrence.
  std::vector<double> self_pairs;  // Σ w y², the diagonal that a co-occurrence pass includes.
  std::vector<double> repeats;     // Σ w y (y − 1), its unbiased form.
  std::vector<double> document_frequencies;

  [[nodiscard]] double all_tokens() const;
};

/// The totals of every fold, from one pass.
class FoldTotals {
 public:
  explicit FoldTotals(PassRunner& corpus);

  [[nodiscard]] WordTotals of(FoldSet folds) const;
  [[nodiscard]] double documents(std::size_t fold) const {
    return result_.folds[fold].documents.value();
  }
  [[nodiscard]] const WordTotals& all() const { return all_; }

 private:
  std::size_t words_;
  TotalsResult result_;
  WordTotals all_;
};

}  // namespace killick
