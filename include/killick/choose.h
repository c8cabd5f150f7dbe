// Recommends a number of topics from a sweep that costs a few fits.
//
// One subspace serves every k, since its first k coordinates are the subspace for k. Each k is
// refined briefly without one fold, which then scores it, and again on half of the folds, which
// shows its stability (stability.h).
//
// A corpus that really has k topics shows a gap after its k-th eigenvalue. The widest and the last
// gap are tried too, and the first wins for which no other k predicts clearly better. Most text has
// no such number: more topics predict better and better, but are less and less sure to return.
// There the choice is the fewest topics that predict nearly as well as any stable number does. That
// can be more than a person can read, which is what parents (parents.h) are for.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "killick/fit.h"

namespace killick {

struct Candidate {
  std::size_t topics = 0;
  double log_likelihood = 0;   // Of a held-out token, given half of its document.
  double coherence = 0;        // As in evaluate.h.
  double distinctiveness = 0;  // The share of distinct words among all topics' top ten.
  double stability = 0;        // The topics' mean similarity to their partners.
};

struct Choice {
  std::vector<Candidate> candidates;  // By number of topics.
  double unigram_log_likelihood = 0;
  std::size_t recommended = 0;
  std::string reason;
};

/// By default up to ten values, from 2 to as many topics as so many documents could fill, at most
/// 100.
std::vector<std::size_t> default_sweep(const StoredCounts& counts, std::size_t themes = 0,
                                       const Tuning& tuning = {});

/// The options' number of topics is not used. Values above what the documents can give are left
/// out. The vocabulary, which may be empty, is for the options' themes. To choose for a fit of
/// text, pass what `merges_near_copies` (near_copies.h) says of its analyzer.
Choice choose_k(const StoredCounts& counts, const std::vector<std::string>& vocabulary,
                std::vector<std::size_t> values, const FitOptions& options, Workers& workers,
                bool merge_near_copies = false);

}  // namespace killick
