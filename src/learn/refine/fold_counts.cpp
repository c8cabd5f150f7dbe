#include "learn/refine/fold_counts.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "kernels/dense.h"

namespace killick {
namespace {

std::vector<FoldGroup> group_folds(FoldSet folds, std::size_t folds_per_round) {
  // A fold is inferred from the others, so there are always at least two groups.
  const auto size = std::min<std::size_t>(folds_per_round, (std::popcount(folds) + 1) / 2);
  std::vector<FoldGroup> groups;
  std::size_t placed = 0;
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    if (!has_fold(folds, fold)) continue;
    if (placed % size == 0) groups.emplace_back();
    groups.back().folds |= only_fold(fold);
    ++placed;
  }
  return groups;
}

}  // namespace

void FoldCounts::add_up(Workers& workers) {
  constexpr std::size_t kGrain = 64;  // So few rows stay in the cache from fold to fold.
  const FoldTable& like = groups.front().counts;
  total.reshape(like.words(), like.topics());
  workers.for_ranges(total.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    float* sum = total.data(begin);
    std::fill(sum, total.data(end), 0.0F);
    for (const FoldGroup& group : groups) group.counts.add_to(total, begin, end);
    if (earlier != nullptr) {
      std::transform(earlier->data(begin), earlier->data(end), sum, sum, std::plus{});
    }
  });
}

std::vector<double> FoldCounts::topic_tokens(const FoldGroup* without) const {
  std::vector<double> tokens(total.columns());
  const auto add = [&](const std::vector<double>& more) {
    std::ranges::transform(tokens, more, tokens.begin(), std::plus{});
  };
  for (const FoldGroup& group : groups) {
    if (&group != without) add(group.topic_tokens);
  }
  if (earlier != nullptr) add(earlier_tokens);
  return tokens;
}

FoldCounts first_counts(const Matrix& memberships, const std::optional<EarlierDocuments>& earlier,
                        const FoldTotals& totals, FoldSet folds, const FitOptions& options,
                        Workers& workers) {
  FoldCounts state;
  state.groups = group_folds(folds, options.folds_per_round);
  state.rounds = state.groups.size();
  if (folds != kAllFolds) state.groups.emplace_back().folds = kAllFolds & ~folds;
  workers.for_each(state.groups.size(), [&](std::size_t g, std::size_t) {
    Workers alone(1);
    FoldGroup& group = state.groups[g];
    const auto tokens = totals.of(group.folds).tokens;
    const std::size_t k = memberships.columns();
    if (g < state.rounds) {
      group.counts = FoldTable({tokens.begin(), tokens.end()}, k);
      group.topic_tokens = group.counts.assign(memberships, group.counts.tokens(), alone);
    } else {
      group.counts = FoldTable::uncounted({tokens.begin(), tokens.end()}, k);
      group.topic_tokens.resize(k);
    }
  });

  const Tuning& tuning = options.tuning;
  if (earlier) {
    state.earlier = &earlier->counts;
    state.earlier_tokens = column_sums(earlier->counts);
    state.add_up(workers);
    state.prior = PriorEstimate(earlier->prior, tuning);
    state.smoothing = earlier->smoothing;
  } else {
    state.add_up(workers);
    state.prior = PriorEstimate(state.topic_tokens(), tuning.first_prior_strength, tuning);
    state.smoothing = tuning.first_smoothing;
  }
  return state;
}

}  // namespace killick
