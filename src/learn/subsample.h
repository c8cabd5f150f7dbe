// Fits to some of the folds, for a test of stability or a choice of k.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "learn/spectral/anchor_topics.h"

namespace killick {

/// Seven splits of the folds into halves, in which any two halves of different splits share two.
constexpr std::array<FoldSet, 14> kHalves{0x0f, 0xf0, 0x33, 0xcc, 0x55, 0xaa, 0x3c,
                                          0xc3, 0x5a, 0xa5, 0x66, 0x99, 0x69, 0x96};

/// Some folds, with one subspace that serves every number of topics up to the options'.
class Subsample {
 public:
  Subsample(PassRunner& corpus, const FoldTotals& totals, FoldSet folds, FitOptions options,
            Workers& workers);

  /// Fewer than were asked for, or none, if these documents cannot give as many.
  [[nodiscard]] std::size_t most_topics() const { return embedding_.topics; }
  [[nodiscard]] const Spectrum& spectrum() const { return embedding_.subspace.spectrum; }

  struct Fit {
    Matrix counts;  // Words × topics. Empty if there could be no fit.
    std::vector<float> prior;
    double smoothing = 0;
  };
  /// With as many of the topics asked for as it can give.
  Fit fit(const FitOptions& options, const Seeds& themes);

  /// From now on every other fold is left out of refinement, though not of its start.
  void refine_on_half();

 private:
  PassRunner& corpus_;
  const FoldTotals& all_totals_;
  FoldSet folds_;
  WordTotals totals_;
  Workers& workers_;
  Embedding embedding_;
};

}  // namespace killick
