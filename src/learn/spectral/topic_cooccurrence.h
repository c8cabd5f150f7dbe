// R, the chance that two tokens of one document come from topics i and j.
//
// For the anchor topics, with G the anchors' Gram matrix and t the topics' shares of the tokens,
// R = diag(t) G diag(t).
//
// For any other topics A, with S the words' scaling and C = S² A, the matrix B = (AᵀC)⁻¹ Cᵀ
// satisfies B A = I. Since Q is an unbiased estimate of A R Aᵀ, B Q Bᵀ is one of R, whatever the
// documents' lengths and proportions.
//
// That costs V k² + k³. A start from fewer dimensions than topics makes do with what those show. A
// topic's point is the mean of its words' points, and their Gram matrix gives a blurred R, in which
// a topic is little more likely beside itself than beside its neighbours. As under a Dirichlet
// prior, a share 1 / (Σα + 1) of the pairs is therefore put on the diagonal.
#pragma once

#include <vector>

#include "killick/passes.h"
#include "killick/tuning.h"
#include "killick/workers.h"
#include "passes/word_totals.h"

namespace killick {

/// From the anchors' points and the topics' tokens.
Table<double> anchor_cooccurrence(const Matrix& anchor_points, const std::vector<double>& tokens,
                                  Workers& workers);

/// Makes an estimate of R symmetric, not negative and of sum 1.
Table<double> as_joint_distribution(const Table<double>& estimate);

/// `diagonal` is that of the scaled co-occurrence (subspace.h). Costs one pass.
Table<double> estimate_topic_cooccurrence(PassRunner& corpus, const WordTotals& totals,
                                          const std::vector<double>& diagonal, const Matrix& topics,
                                          const Tuning& tuning, Workers& workers);

/// From the words' points, the topics' shares of the tokens, and the prior's sum.
Table<double> blurred_cooccurrence(const Matrix& word_points, const Matrix& topics,
                                   const std::vector<double>& shares, double prior_strength,
                                   Workers& workers);

}  // namespace killick
