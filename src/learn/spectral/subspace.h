// Places each word in k dimensions, so that the words of a topic model fill a simplex.
//
// With U and Λ the k largest eigenpairs of the scaled co-occurrence M, F = S⁻¹ U Λ^½ gives Q ≈ F
// Fᵀ, and word w is the point F_w / p_w.
//
// M's diagonal starts at zero, which biases the estimate. If words repeat within documents no more
// than the topics explain, the observed diagonal is unbiased and takes its place. Real text
// repeats far more, so there the diagonal can only be imputed, as diag(U Λ Uᵀ). Imputing and
// solving again goes on until the change is small beside the sampling noise, which the first
// eigenvalue left out measures. The bias thus vanishes as the corpus grows, and a corpus with no
// gap after its k-th eigenvalue, where noise outweighs any bias, pays for one solve.
//
// Fractional counts are weights and not draws, so no diagonal is unbiased for them. Where they
// would give too few topics they keep the whole of theirs, and only the matrix's rank limits k.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "killick/error.h"
#include "learn/spectral/eigensolver.h"
#include "passes/word_totals.h"

namespace killick {

/// The co-occurrence has fewer positive eigenvalues than the number of topics asked for.
class TooManyTopics : public Error {
 public:
  TooManyTopics(std::size_t wanted, std::size_t possible);

  std::size_t most;
};

struct Subspace {
  static constexpr double kClearGap = 0.8;

  std::vector<double> eigenvalues;
  double next_eigenvalue = 0;
  std::vector<double> diagonal;  // Of M, as imputed.
  bool converged = false;

  /// The first eigenvalue left out over the last one kept: near 0 when k topics explain the corpus
  /// and it is large, and near 1 when it is small or, like most text, has no true number of topics.
  [[nodiscard]] double noise_ratio() const {
    return std::max(next_eigenvalue, 0.0) / eigenvalues.back();
  }
  [[nodiscard]] bool has_clear_gap() const { return noise_ratio() < kClearGap; }
};

struct Embedding {
  /// A row for each word, scaled so that Q_wv / Σ p ≈ π_w π_v (point w · point v), with π = p / Σ
  /// p.
  Matrix points;
  Subspace subspace;

  /// The embedding for fewer topics, which is this one's first coordinates.
  [[nodiscard]] Embedding leading(std::size_t dimensions) const;
};

/// out = (S Q S + diag(diagonal)) in, with Q's own diagonal left out.
using ScaledCooccurrence =
    std::function<void(const Matrix& in, const std::vector<double>& diagonal, Matrix& out)>;

/// Throws TooManyTopics.
Embedding find_subspace(const ScaledCooccurrence& apply, const WordTotals& totals,
                        std::size_t topics, const EigenOptions& options, Workers& workers);

}  // namespace killick
