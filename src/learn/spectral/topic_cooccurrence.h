// R for topics that were not built from the anchors' points.
//
// With S the words' scaling and C = S² A, the matrix B = (AᵀC)⁻¹ Cᵀ satisfies B A = I. Since Q is
// an unbiased estimate of A R Aᵀ, B Q Bᵀ is one of R, whatever the documents' lengths and
// proportions.
#pragma once

#include <vector>

#include "passes/passes.h"
#include "passes/word_totals.h"

namespace killick {

/// `diagonal` is that of the scaled co-occurrence (subspace.h). Costs one pass.
Table<double> estimate_topic_cooccurrence(PassRunner& corpus, const WordTotals& totals,
                                          const std::vector<double>& diagonal, const Matrix& topics,
                                          Workers& workers);

}  // namespace killick
