// Keeps each seeded topic to its subject.
//
// Left to the likelihood, a theme takes in whatever subjects have no topic of their own. But its
// seeds are anchors, so the other words of their documents, the seeds' "company", are a sample of
// the theme that no fit has swayed. With s the indicator of the seeds, one pass gives the company
// as Q s, less Q's diagonal. Scaled to the X tokens of the documents that hold a seed, it has the
// counts x. With p the corpus's word frequencies, no word but a seed may be likelier in the theme
// than its ceiling
//
//     c_w = (x_w + M p_w + λ max(0, x_w − X p_w)) / (X + M).
//
// M tokens of the corpus smooth a small company. A long document has other subjects too, which
// dilute the company, so λ gives back what a word has beyond chance, and grows with the length.
//
// Refinement lowers a theme's probabilities to their ceilings and does not scale them up again. A
// theme that strays is then a worse fit than a free topic for the documents that led it astray.
// Where every subject has a topic, the ceilings are over twice as high.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/passes.h"
#include "learn/spectral/anchor_topics.h"
#include "learn/spectral/themes.h"
#include "passes/word_totals.h"

namespace killick {

class Ceilings {
 public:
  /// Learns from some folds, whose totals are given. Without seeds it makes no pass.
  Ceilings(PassRunner& corpus, FoldSet folds, const WordTotals& totals, const AnchorTopics& start);

  /// Moves part of each word's P(topic | word) to the themes whose company plainly has the word.
  /// A theme that began as its seeds alone would lose its subject to a free topic.
  [[nodiscard]] Matrix with_head_starts(Matrix memberships) const;

  /// Given the word-topic counts of earlier documents, lets each theme keep the words that it has.
  /// The new company adds to those by its part of the seeds' tokens.
  void build_on(const Matrix& counts);

  /// Lowers the probabilities in a table of words × topics.
  void lower(Matrix& topics) const;

  /// In word-topic counts, moves what the themes have above their ceilings to the free topics.
  void move_excess(Matrix& counts) const;

 private:
  Seeds seeds_;                      // For each seeded topic,
  std::vector<double> seed_tokens_;  // and their tokens.
  std::vector<std::size_t> seeded_;
  std::vector<std::size_t> free_;
  Matrix head_starts_;
  Matrix ceilings_;  // Words × seeded topics.
};

/// Whether much of the text is in words that are rare in the company of every theme.
bool leave_subjects_out(const Seeds& themes, PassRunner& corpus, const WordTotals& totals);

}  // namespace killick
