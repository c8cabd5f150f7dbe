#include "learn/refine/refine.h"

#include <algorithm>
#include <utility>

#include "learn/refine/background.h"

namespace killick {
namespace {

FoldCounts counts_after_background(PassRunner& corpus, const FoldTotals& totals, FoldSet folds,
                                   const Start& start, const FitOptions& options,
                                   Workers& workers) {
  const Tuning& tuning = options.tuning;
  FoldCounts counts =
      first_counts(with_background(start.memberships, totals.of(folds).tokens, tuning, workers),
                   std::nullopt, totals, folds, options, workers);
  const std::size_t topics = counts.total.columns();
  ThemeLimits no_limits{
      .seeds = Seeds(topics), .largest_shares = std::vector<double>(topics, 1), .ceilings = {}};
  Refinement refinement(corpus, totals, std::move(counts), std::move(no_limits), options, workers);
  // At least one epoch is left for the topics that remain.
  refinement.run_until(
      std::min(static_cast<int>(tuning.background_epochs), options.max_passes - 1));
  return settle_background(refinement.take_state(), corpus, tuning, workers);
}

}  // namespace

Refinement begin_refinement(PassRunner& corpus, const FoldTotals& totals, FoldSet folds,
                            const Start& start, const FitOptions& options, Workers& workers) {
  ThemeLimits limits{.seeds = start.seeds,
                     .largest_shares = start.largest_shares,
                     .ceilings = Ceilings(corpus, folds, totals.of(folds), start, options.tuning)};
  FoldCounts counts;
  if (start.plan.tries_background) {
    counts = counts_after_background(corpus, totals, folds, start, options, workers);
  } else if (std::ranges::all_of(start.seeds, std::ranges::empty)) {
    counts = first_counts(start.memberships, start.earlier, totals, folds, options, workers);
  } else {
    counts = first_counts(limits.ceilings.with_head_starts(start.memberships), start.earlier,
                          totals, folds, options, workers);
  }
  return {corpus, totals, std::move(counts), std::move(limits), options, workers};
}

}  // namespace killick
