// The word co-occurrence Q = Σ_d w_d y_d y_dᵀ as an operator; the V×V matrix is never formed.
//
// Off its diagonal, Q is an unbiased estimate of A R Aᵀ times the number of tokens, for any
// distribution of proportions and any lengths from two words up. Real words repeat within a
// document more than topics explain, so the observed diagonal is removed and the caller supplies
// one.
//
// The operator is M = S Q S + diag(d), with S = diag(p + c · mean p)^−½, p each word's tokens and
// c the tuning's frequency offset. Its norm is at most about 1.
#pragma once

#include <vector>

#include "killick/passes.h"
#include "killick/tuning.h"
#include "killick/workers.h"
#include "passes/word_totals.h"

namespace killick {

/// The diagonal of S.
std::vector<double> word_scaling(const std::vector<double>& tokens, const Tuning& tuning);

class Cooccurrence {
 public:
  /// The totals are those of the folds.
  Cooccurrence(PassRunner& corpus, FoldSet folds, const WordTotals& totals, const Tuning& tuning,
               Workers& workers);

  /// out = (S Q S + diag(diagonal)) in, for columns of length at most 1. Costs one pass.
  void apply(const Matrix& in, const std::vector<double>& diagonal, Matrix& out);

 private:
  PassRunner& corpus_;
  Workers& workers_;
  std::vector<double> scaling_;
  std::vector<double> observed_diagonal_;
  CooccurrenceRequest request_;
  CooccurrenceResult result_;
};

}  // namespace killick
