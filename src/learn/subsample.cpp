#include "learn/subsample.h"

#include <algorithm>

#include "learn/refine/refine.h"

namespace killick {

Subsample::Subsample(PassRunner& corpus, const FoldTotals& totals, FoldSet folds,
                     FitOptions options, Workers& workers)
    : corpus_(corpus),
      all_totals_(totals),
      folds_(folds),
      totals_(totals.of(folds)),
      workers_(workers) {
  options.folds_per_round = 1;  // The narrowest blocks take the least work in all.
  while (options.topics > 0 && totals_.documents > 0) {
    try {
      embedding_ = embed(corpus, folds, totals_, options, workers);
      return;
    } catch (const TooManyTopics& error) {
      options.topics = error.most;
    }
  }
}

void Subsample::refine_on_half() {
  bool keep = true;
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    if (!has_fold(folds_, fold)) continue;
    if (!keep) folds_ &= ~only_fold(fold);
    keep = !keep;
  }
}

Subsample::Fit Subsample::fit(const FitOptions& options, const Seeds& themes) {
  std::size_t k = std::min(options.topics, most_topics());
  while (k > 0 && k >= themes.size()) {
    try {
      const Start start =
          anchor_topics_of(embedding_.leading(k), totals_, themes, options, workers_).start;
      Refinement refinement =
          begin_refinement(corpus_, all_totals_, folds_, start, options, workers_);
      if (options.refine) refinement.run_until(options.max_passes);
      return {.counts = refinement.take_counts(),
              .prior = refinement.prior(),
              .smoothing = refinement.smoothing()};
    } catch (const TooManyTopics& error) {
      k = error.most;
    }
  }
  return {};
}

}  // namespace killick
