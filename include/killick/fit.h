#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "killick/counts.h"
#include "killick/model.h"
#include "killick/text.h"
#include "killick/workers.h"

namespace killick {

enum class Recovery : std::uint8_t {
  kSimplex,    // Least squares over the anchors' simplex, which stands up to noise.
  kAlgebraic,  // The 2012 method: one linear solve.
};

/// A topic that the caller asks for by name. Its seed words belong to it alone.
struct Theme {
  std::string name;
  /// As the vocabulary spells them, or the numbers of unnamed columns. One that no document holds,
  /// or that two themes share, is left out with a warning. A theme with none left is an Error.
  std::vector<std::string> words;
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
  /// They count among the topics, and the rest are free.
  // NOLINTNEXTLINE(readability-redundant-member-init): callers may then leave it out unwarned.
  std::vector<Theme> themes = {};

  /// Throws Error unless they suit counts with that many columns.
  void check(std::size_t columns) const;
};

/// Learns topics, largest share first. The same documents and options give the same model, in any
/// order and on any number of threads. Throws Error if the documents cannot give that many topics.
Model fit(const Counts& counts, const FitOptions& options, Workers& workers);

/// The model also records the vocabulary and how it was made.
Model fit(const TextCorpus& corpus, const FitOptions& options, Workers& workers);

}  // namespace killick
