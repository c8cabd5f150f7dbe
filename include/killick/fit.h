#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "killick/counts.h"
#include "killick/model.h"
#include "killick/stored.h"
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
  double tolerance = 0.02;
  int max_passes = 50;
  /// How many of the eight folds refinement updates in one round: 1, 2 or 4. More take fewer and
  /// larger rounds, which suits a cluster, but more passes and on a small corpus some quality.
  std::size_t folds_per_round = 1;

  // NOLINTBEGIN(readability-redundant-member-init): callers may then leave them out unwarned.
  /// They count among the topics, and the rest are free.
  std::vector<Theme> themes = {};
  Storage storage = {};
  /// A folder from which the same fit can resume if it is killed. A fit that ends removes its
  /// files.
  std::filesystem::path checkpoints = {};
  // NOLINTEND(readability-redundant-member-init)
  /// If false, only a long fit saves, and only as often as costs it a few percent.
  bool save_every_pass = true;
  /// For a caller that removes them itself, once the model is safely stored.
  bool keep_checkpoints = false;

  /// Throws Error unless they suit counts with that many columns.
  void check(std::size_t columns) const;
};

/// Learns topics, largest share first. The same documents and options give the same model, in any
/// order, on any number of threads and in any memory. Throws Error if the documents cannot give
/// that many topics, or the storage's memory cannot hold them.
Model fit(const StoredCounts& counts, const FitOptions& options, Workers& workers);

/// The model also records the vocabulary and how it was made.
Model fit(const StoredCorpus& corpus, const FitOptions& options, Workers& workers);

}  // namespace killick
