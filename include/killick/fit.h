#pragma once

#include <cstddef>
#include <cstdint>

#include "killick/counts.h"
#include "killick/model.h"
#include "killick/text.h"
#include "killick/workers.h"

namespace killick {

enum class Recovery : std::uint8_t {
  kSimplex,    // Least squares over the anchors' simplex, which stands up to noise.
  kAlgebraic,  // The 2012 method: one linear solve.
};

struct FitOptions {
  std::size_t topics = 20;
  /// Without refinement a fit takes a fraction of the time, but on real text its topics share many
  /// top words and predict worse.
  bool refine = true;
  Recovery recovery = Recovery::kSimplex;
  /// Refinement ends when a pass moves less than this share of the tokens between topics. Halving
  /// it nearly doubles the time, for a few tenths of a percent in perplexity.
  double tolerance = 0.015;
  int max_passes = 50;
};

/// Learns topics, largest share first. The same documents and options give the same model, in any
/// order and on any number of threads. Throws Error if the documents cannot give that many topics.
Model fit(const Counts& counts, const FitOptions& options, Workers& workers);

/// The model also records the vocabulary and how it was made.
Model fit(const TextCorpus& corpus, const FitOptions& options, Workers& workers);

}  // namespace killick
