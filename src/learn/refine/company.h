// A theme's seeds are anchors, so the other words of their documents, the seeds' "company", are a
// sample of the theme that no fit has swayed. With s the indicator of the seeds, one pass gives the
// company as Q s, less Q's diagonal. Scaled to the X tokens of the documents that hold a seed, it
// has the counts x.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/passes.h"
#include "killick/tuning.h"
#include "learn/seeds.h"
#include "passes/word_totals.h"

namespace killick {

/// Keeps every frequency and ceiling above zero, also for a word that some folds lack.
constexpr double kLeastTokens = 0.1;

struct Company {
  Matrix counts;               // x, as words × themes.
  std::vector<double> tokens;  // X, for each theme.
};

/// The totals are those of the folds. Costs one pass.
Company company_of(const Seeds& themes, PassRunner& corpus, FoldSet folds,
                   const WordTotals& totals);

/// Whether much of the text is in words that are rare in the company of every theme.
bool leave_subjects_out(const Seeds& themes, PassRunner& corpus, const WordTotals& totals,
                        const Tuning& tuning);

double mean_length(const WordTotals& totals);
double frequency_of(std::size_t word, const WordTotals& totals, double all_tokens);

}  // namespace killick
