// Estimates of documents' proportions that can be averaged and regressed on.
//
// `infer` pulls a short document toward the prior, so groups that differ only in length seem to
// differ in topics. A linear estimate By/n has the same mean at every length, and if BA = I that
// mean is the true proportions (Arora, Ge, Koehler, Ma and Moitra, 2016). With s the model's shares
// and p = As its word frequencies, the B of least variance for an average document is
//
//     B = S^½ M⁻¹ Qᵀ P^-½,   where Q = P^-½ A S^½, M = QᵀQ, S = diag(s) and P = diag(p).
//
// An eigenvalue λ of M, between 0 and 1, is the part of a contrast between topics that words can
// show, and the estimate of that contrast has a variance in proportion to 1/λ. Below a least value
// λ₀, 1/λ is replaced by λ/λ₀². Topics that are nearly dependent then divide their joint share as
// they do in s. The estimate stays linear, so its mean still does not depend on length.
#pragma once

#include <cstdint>
#include <vector>

#include "killick/counts.h"
#include "killick/model.h"
#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// One row for each document, in order. Its shares depend on its document and the model alone.
struct UnbiasedShares {
  /// By/n, a column for each topic. One row is noisy, and its entries may be negative or above 1.
  /// It sums to 1 less the share of dropped topics, and is zero if no word is known.
  Table<double> shares;
  std::vector<double> tokens;  // Of words that the model knows.

  /// These tell duplicates, which are not independent evidence, from texts that are alike by
  /// chance.
  std::vector<std::uint64_t> fingerprints;
  std::vector<std::uint32_t> distinct_words;
  /// That another document of this length has these very counts: the larger of the chances under
  /// the document's largest topic and under the word frequencies.
  std::vector<double> chances;
  /// Near copies (killick/near_copies.h) have the same row here. It is empty unless the model
  /// merges them.
  std::vector<std::size_t> families;

  /// For each topic, the diagonal of BA: 1 unless it is nearly a mixture of others.
  std::vector<double> resolution;
};

/// Bᵀ, with a column for each dropped topic too. A word that the model does not know has zeros.
Matrix unbiased_inverse(const Model& model, Workers& workers);

/// Throws Error unless the counts have the model's columns. With the documents' extra words
/// (meaning.h), each half gives such an estimate, and they are weighed by their tokens in the
/// average training document. That weight is the same for all, so length still has no effect.
UnbiasedShares unbiased_shares(const Model& model, const Counts& counts, Workers& workers,
                               const Counts* extra_words = nullptr);

}  // namespace killick
