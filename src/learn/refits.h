// Fits to some of the folds, and their likeness to other topics (killick/stability.h).
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "learn/spectral/anchor_topics.h"

namespace killick {

/// Seven splits of the folds into halves, in which any two halves of different splits share two.
constexpr std::array<FoldSet, 14> kHalves{0x0f, 0xf0, 0x33, 0xcc, 0x55, 0xaa, 0x3c,
                                          0xc3, 0x5a, 0xa5, 0x66, 0x99, 0x69, 0x96};

/// Some folds, with one subspace that serves every number of topics up to its own.
class Subsample {
 public:
  Subsample(PassRunner& corpus, const FoldTotals& totals, FoldSet folds, std::size_t most_topics,
            Workers& workers);

  /// Fewer than were asked for, or none, if these documents cannot give as many.
  [[nodiscard]] std::size_t most_topics() const { return embedding_.points.columns(); }
  [[nodiscard]] const Subspace& subspace() const { return embedding_.subspace; }

  struct Fit {
    Matrix counts;  // Words × topics. Empty if there could be no fit.
    std::vector<float> prior;
    double smoothing = 0;
  };
  /// With as many of the topics asked for as it can give.
  Fit fit(const FitOptions& options, const Seeds& themes);

 private:
  PassRunner& corpus_;
  const FoldTotals& all_totals_;
  FoldSet folds_;
  WordTotals totals_;
  Workers& workers_;
  Embedding embedding_;
};

struct Pairing {
  std::vector<double> similarity;
  std::vector<std::vector<std::size_t>> partners;
};

/// For each column of `topics`, its similarity to the sum of parts[j] columns of `others`. Both
/// hold counts or probabilities, a row for each word; `tokens` are the corpus's.
Pairing similarity_to_partners(const Matrix& topics, const std::vector<std::size_t>& parts,
                               const Matrix& others, const std::vector<double>& tokens,
                               Workers& workers);

}  // namespace killick
