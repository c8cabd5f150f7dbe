#include "learn/refine/background.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "kernels/dense.h"
#include "learn/refine/held_out.h"
#include "learn/topics_from_counts.h"

namespace killick {
namespace {

constexpr std::size_t kGrain = 1024;

// The one that predicts the first group best from the others.
Reduction best_reduction(const FoldCounts& state, PassRunner& corpus, const Tuning& tuning,
                         Workers& workers) {
  const Matrix& total = state.total;
  const FoldGroup& test = state.groups.front();
  Matrix others = test.counts.unpacked();
  std::transform(total.data(), total.data(total.rows()), others.data(), others.data(),
                 [](float all, float own) { return std::max(all - own, 0.0F); });
  const auto reductions = likely_reductions(total, tuning, workers);
  std::vector<double> scores;
  for (const Reduction& trial : reductions) {
    Matrix topics = topics_from_counts(trial.of_counts(others, workers), state.smoothing, workers);
    const Completion score =
        complete_folds(corpus, test.folds, std::move(topics), trial.of_prior(state.prior.prior()));
    scores.push_back(score.log_likelihood);
  }
  return reductions[std::ranges::max_element(scores) - scores.begin()];
}

}  // namespace

Matrix with_background(const Matrix& memberships, const std::vector<double>& tokens,
                       const Tuning& tuning, Workers& workers) {
  const std::size_t k = memberships.columns();
  auto shares = column_sums(scale_rows(memberships, tokens, workers));
  const double all = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= all;
  Matrix wide(memberships.rows(), k + 1);
  workers.for_ranges(wide.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t w = begin; w < end; ++w) {
      double evenness = 0;
      for (std::size_t j = 0; j < k; ++j) {
        evenness += std::min<double>(memberships(w, j), shares[j]);
      }
      const auto part = static_cast<float>(tuning.max_background_part * evenness * evenness);
      wide(w, k) = part;
      for (std::size_t j = 0; j < k; ++j) wide(w, j) = (1 - part) * memberships(w, j);
    }
  });
  return wide;
}

Matrix Reduction::of_counts(const Matrix& counts, Workers& workers) const {
  const std::size_t k = counts.columns() - 1;
  Matrix fewer(counts.rows(), k);
  workers.for_ranges(counts.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t w = begin; w < end; ++w) {
      const auto row = fewer.row(w);
      std::copy_n(counts.data(w), k, row.begin());
      if (removed < k) row[removed] = counts(w, k);
      const float tokens = counts(w, removed);
      if (heir) {
        row[*heir] += tokens;
      } else if (tokens > 0) {
        const float floor = 1e-6F * tokens;  // For a word that no other topic has.
        const float others = std::reduce(row.begin(), row.end(), floor * static_cast<float>(k));
        for (float& count : row) count += (count + floor) * (tokens / others);
      }
    }
  });
  return fewer;
}

std::vector<float> Reduction::of_prior(std::vector<float> prior) const {
  if (heir) prior[*heir] += prior[removed];
  prior[removed] = prior.back();
  prior.pop_back();
  return prior;
}

std::vector<Reduction> likely_reductions(const Matrix& counts, const Tuning& tuning,
                                         Workers& workers) {
  Matrix roots(counts.rows(), counts.columns());
  workers.for_ranges(counts.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::transform(counts.data(begin), counts.data(end), roots.data(begin),
                   [](float count) { return std::sqrt(std::max(count, 0.0F)); });
  });
  const Table<double> overlaps = inner_products(view(roots), view(roots), workers);
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < overlaps.rows(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double a = overlaps(i, i) + 1e-9;
      const double b = overlaps(j, j) + 1e-9;
      const double at_stake = (a * std::log1p(b / a)) + (b * std::log1p(a / b));
      const double distance = 1 - (overlaps(i, j) / std::sqrt(a * b));
      pairs.emplace_back(distance * std::pow(at_stake, tuning.merge_size_power), i, j);
    }
  }
  std::ranges::sort(pairs);
  pairs.resize(std::min(pairs.size(), tuning.merges_tried));
  std::vector<Reduction> reductions{{.removed = counts.columns() - 1, .heir = std::nullopt}};
  for (const auto& [distance, i, j] : pairs) reductions.push_back({.removed = i, .heir = j});
  return reductions;
}

FoldCounts settle_background(FoldCounts state, PassRunner& corpus, const Tuning& tuning,
                             Workers& workers) {
  const Reduction best = best_reduction(state, corpus, tuning, workers);
  const std::size_t k = state.total.columns() - 1;
  const std::vector<float> ones(state.total.rows(), 1);
  for (std::size_t g = 0; g < state.groups.size(); ++g) {
    FoldGroup& group = state.groups[g];
    const Matrix counts = best.of_counts(group.counts.unpacked(), workers);
    const std::vector<float>& tokens = group.counts.tokens();
    group.counts = g < state.rounds ? FoldTable(tokens, k) : FoldTable::uncounted(tokens, k);
    group.topic_tokens = group.counts.assign(counts, ones, workers);
  }
  state.add_up(workers);
  state.prior = PriorEstimate(best.of_prior(state.prior.prior()), tuning);
  return state;
}

}  // namespace killick
