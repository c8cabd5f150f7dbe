// Finds the subjects that a batch of documents has and a model lacks.
//
// If a batch is like the earlier documents, it has about r times their tokens of a word, where r
// follows from how much it has of each topic. A word is *new* if the batch has many times that, and
// the likelihood ratio of the two binomial counts rules chance out. Both are counted in documents,
// since one document may repeat a word.
//
// The *company* of a new word is the other words of the documents that hold it. Taken from the
// surest, a new word joins the first subject whose leading word has a like company, and otherwise
// leads a subject of its own if enough documents hold it. It leads none if its company is much like
// an earlier topic or like the earlier text as a whole, since it is then a new word for an old
// subject, or a new author's habit.
//
// A subject's topic starts as its new words and their company, and refinement does the rest.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/passes.h"
#include "killick/tuning.h"
#include "killick/workers.h"
#include "passes/word_totals.h"

namespace killick {

/// For each of the runner's words, its tokens in the earlier documents, and those that the earlier
/// topics lead one to expect in the batch.
struct WordHistory {
  std::vector<double> earlier;
  std::vector<double> expected;
  /// The r of a word that the earlier documents lacked.
  double usual_ratio = 0;
  Matrix topics;  // The earlier ones.
};

struct NewSubjects {
  std::vector<std::size_t> leaders;
  std::size_t left_out = 0;  // Beyond the most that were asked for.
  Matrix memberships;  // P(subject | word). What a row lacks of 1 stays with the earlier topics.
};

NewSubjects find_new_subjects(PassRunner& batch, const WordTotals& totals,
                              const WordHistory& history, std::size_t most, const Tuning& tuning,
                              Workers& workers);

}  // namespace killick
