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
// In a large corpus with a wide gap, once there is a diagonal each further solve is a power step or
// two from the last (power_step.h). The first step needs no pass if only the diagonal has changed.
//
// The work grows as V k² + k³. So where many topics are to be refined, only the first dimensions
// are found, and the eigenvalues after them are merely counted (eigenvalue_counts.h). If the counts
// show a gap, the dimensions up to it are found after all.
//
// Fractional counts are weights and not draws, so no diagonal is unbiased for them. Where they
// would give too few topics they keep the whole of theirs, and only the matrix's rank limits k.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "killick/error.h"
#include "killick/workers.h"
#include "learn/plan.h"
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
  Spectrum spectrum;
  std::vector<double> diagonal;  // Of M, as imputed.
  bool converged = false;
  /// As planned from the first solve, whose spectrum may differ from the last one's.
  bool tolerated_repeats = false;
};

struct Embedding {
  /// A row for each word. With π = p / Σp, they are scaled so that
  /// Q_wv / Σp ≈ π_w π_v (point w · point v).
  Matrix points;
  Subspace subspace;
  /// That it is meant for. They may be more than its dimensions.
  std::size_t topics = 0;
  /// Kept only where they would shorten a solve for nearly the same documents.
  std::optional<Eigenpairs> pairs;

  /// The embedding for fewer topics, which is this one's first coordinates.
  [[nodiscard]] Embedding leading(std::size_t fewer_topics) const;
};

/// out = (S Q S + diag(diagonal)) in, with Q's own diagonal left out.
using ScaledCooccurrence =
    std::function<void(const Matrix& in, const std::vector<double>& diagonal, Matrix& out)>;

/// For the options' topics. `near` are the
/// pairs that an embedding of most of these documents kept. Throws TooManyTopics.
Embedding find_subspace(const ScaledCooccurrence& apply, const WordTotals& totals,
                        const FitOptions& options, Workers& workers,
                        std::optional<Eigenpairs> near = std::nullopt);

}  // namespace killick
