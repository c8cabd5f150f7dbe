// Keeps each seeded topic to its subject.
//
// Left to the likelihood, a theme takes in whatever subjects have no topic of their own. So with x
// and X the counts and tokens of its seeds' company (company.h), and p the corpus's word
// frequencies, no word but a seed may be likelier in the theme than its ceiling
//
//     c_w = (x_w + M p_w + λ max(0, x_w − X p_w)) / (X + M).
//
// M tokens of the corpus smooth a small company. A long document has other subjects too, which
// dilute the company, so λ gives back what a word has beyond chance, and grows with the length.
//
// Refinement lowers a theme's probabilities to their ceilings and does not scale them up again. A
// theme that strays is then a worse fit than a free topic for the documents that led it astray.
// Where every subject has a topic, the plan makes the ceilings looser.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/passes.h"
#include "killick/tuning.h"
#include "learn/start.h"
#include "passes/word_totals.h"

namespace killick {

class Ceilings {
 public:
  /// Limits no topic.
  Ceilings() = default;

  /// Learns from some folds, whose totals are given. Without seeds it makes no pass.
  Ceilings(PassRunner& corpus, FoldSet folds, const WordTotals& totals, const Start& start,
           const Tuning& tuning);

  /// Moves part of each word's P(topic | word) to the themes whose company plainly has the word.
  /// A theme that began as its seeds alone would lose its subject to a free topic.
  [[nodiscard]] Matrix with_head_starts(Matrix memberships) const;

  /// Lowers the probabilities in a table of words × topics.
  void lower(Matrix& topics) const;

  /// In word-topic counts, moves what the themes have above their ceilings to the free topics.
  void move_excess(Matrix& counts) const;

 private:
  void allow_earlier_words(const Matrix& counts);

  Seeds seeds_;                      // For each seeded topic,
  std::vector<double> seed_tokens_;  // and their tokens.
  std::vector<std::size_t> seeded_;
  std::vector<std::size_t> free_;
  Matrix head_starts_;
  Matrix ceilings_;  // Words × seeded topics.
};

}  // namespace killick
