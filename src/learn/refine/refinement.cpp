#include "learn/refine/refinement.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "kernels/dense.h"
#include "kernels/dispatch.h"
#include "learn/refine/background.h"
#include "learn/refine/held_out.h"

namespace killick {
namespace {

constexpr float kMomentum = 0.7F;
constexpr std::size_t kGrain = 512;

}  // namespace

Matrix topics_from_counts(Matrix counts, double smoothing, Workers& workers) {
  const std::size_t words = counts.rows();
  auto scales = column_sums(counts);
  for (double& x : scales) x = 1 / (x + (static_cast<double>(words) * smoothing));
  workers.for_ranges(words, kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t w = begin; w < end; ++w) {
      const auto row = counts.row(w);
      for (std::size_t j = 0; j < row.size(); ++j) {
        row[j] = static_cast<float>((row[j] + smoothing) * scales[j]);
      }
    }
  });
  return counts;
}

Refinement::Refinement(PassRunner& corpus, const FoldTotals& totals, FoldSet folds,
                       const AnchorTopics& start, const FitOptions& options, Workers& workers)
    : corpus_(corpus),
      workers_(workers),
      tolerance_(options.tolerance),
      max_passes_(options.max_passes),
      seeds_(start.seeds),
      ceilings_(corpus, folds, totals.of(folds), start),
      largest_shares_(start.largest_shares),
      all_tokens_(totals.of(folds).all_tokens()),
      has_background_(options.refine && tries_background(start)) {
  request_.units = expectation_units(totals.all().tokens);
  Matrix changed;
  if (has_background_) {
    changed = with_background(start.memberships, totals.of(folds).tokens, workers);
  } else if (!std::ranges::all_of(seeds_, std::ranges::empty)) {
    changed = ceilings_.with_head_starts(start.memberships);
  }
  const Matrix& memberships = changed.rows() > 0 ? changed : start.memberships;
  seeds_.resize(memberships.columns());
  largest_shares_.resize(memberships.columns(), 1);
  // A fold is inferred from the others, so there are always two groups.
  const auto size = std::min<std::size_t>(options.folds_per_round, (std::popcount(folds) + 1) / 2);
  for (std::size_t fold = 0, placed = 0; fold < kFolds; ++fold) {
    if (!has_fold(folds, fold)) continue;
    if (placed++ % size == 0) groups_.emplace_back();
    groups_.back().folds |= only_fold(fold);
  }
  rounds_ = groups_.size();
  if (folds != kAllFolds) groups_.emplace_back().folds = kAllFolds & ~folds;
  workers.for_each(groups_.size(), [&](std::size_t g, std::size_t) {
    Workers alone(1);
    Group& group = groups_[g];
    const auto tokens = totals.of(group.folds).tokens;
    group.word_tokens.assign(tokens.begin(), tokens.end());
    group.counts = g < rounds_ ? scale_rows(memberships, tokens, alone)
                               : Matrix(memberships.rows(), memberships.columns());
    group.tokens = column_sums(group.counts);
  });
  add_up_groups();
  prior_ = PriorEstimate(tokens_by_topic());
}

void Refinement::build_on(Matrix counts, const std::vector<float>& prior, double smoothing) {
  ceilings_.build_on(counts);
  std::transform(counts.data(), counts.data(counts.rows()), counts_.data(), counts_.data(),
                 std::plus{});
  auto tokens = column_sums(counts);
  groups_.push_back(
      {.folds = 0, .counts = std::move(counts), .tokens = std::move(tokens), .word_tokens = {}});
  prior_ = PriorEstimate({prior.begin(), prior.end()}, std::reduce(prior.begin(), prior.end()));
  smoothing_ = smoothing;
}

CheckpointState Refinement::state(Summary& summary) {
  CheckpointState saved;
  saved.add(&summary.passes);
  saved.add(&summary.converged);
  saved.add(&smoothing_);
  prior_.add_to(saved);
  saved.add(counts_);
  saved.add(request_.topics);
  for (std::size_t g = 0; g < rounds_; ++g) {
    saved.add(groups_[g].counts);
    saved.add(groups_[g].tokens);
  }
  return saved;
}

Refinement::Summary Refinement::run() {
  constexpr int kPassesWithBackground = 3;
  Summary summary;
  workers_.report("refining", 0);
  if (has_background_) {
    pass_until(std::min(kPassesWithBackground, max_passes_ - 1), summary);
    settle_background();
    summary.converged = false;
  }
  pass_until(max_passes_, summary);
  return summary;
}

void Refinement::pass_until(int passes, Summary& summary) {
  request_.topics.reshape(counts_.rows(), counts_.columns());
  result_.counts.reshape(counts_.rows(), counts_.columns());
  request_.prior = working_prior();  // The number of topics may have changed since the last pass.
  exchange(nullptr, groups_.front(), 0);
  Checkpoints* checkpoints = corpus_.checkpoints();
  std::uint64_t key = mix(mix(std::bit_cast<std::uint64_t>(tolerance_)) + passes) + rounds_;
  if (checkpoints != nullptr) {
    key = hash_of(request_.topics, hash_of(counts_, key));
    checkpoints->restore(key, state(summary));
  }
  while (!summary.converged && summary.passes < passes) {
    const double moved = pass(summary.passes++ == 0 ? 0 : kMomentum);
    summary.converged = moved <= tolerance_;
    smoothing_ = next_smoothing(counts_, tokens_by_topic(), smoothing_, workers_);
    if (checkpoints != nullptr) checkpoints->offer(key, state(summary));
    // What moves falls about as one over the number of passes, which foretells the end.
    workers_.report("refining", std::max(summary.converged ? 1 : tolerance_ / moved,
                                         summary.passes / static_cast<double>(max_passes_)));
  }
}

void Refinement::settle_background() {
  const Group& test = groups_.front();
  Matrix others = std::exchange(request_.topics, {});
  std::transform(counts_.data(), counts_.data(counts_.rows()), test.counts.data(), others.data(),
                 [](float all, float own) { return std::max(all - own, 0.0F); });
  const auto reductions = likely_reductions(counts_, workers_);
  std::vector<double> scores;
  for (const Reduction& trial : reductions) {
    Matrix topics = topics_from_counts(trial.of_counts(others, workers_), smoothing_, workers_);
    scores.push_back(complete_folds(corpus_, test.folds, std::move(topics), trial.of_prior(prior()))
                         .log_likelihood);
  }
  const Reduction& best = reductions[std::ranges::max_element(scores) - scores.begin()];
  for (Group& group : groups_) {
    group.counts = best.of_counts(group.counts, workers_);
    group.tokens = column_sums(group.counts);
  }
  add_up_groups();
  const auto fewer = best.of_prior(prior());
  prior_ = PriorEstimate({fewer.begin(), fewer.end()}, std::reduce(fewer.begin(), fewer.end()));
  seeds_.pop_back();
  largest_shares_.pop_back();
  has_background_ = false;
}

void Refinement::add_up_groups() {
  const Matrix& like = groups_.front().counts;
  counts_.reshape(like.rows(), like.columns());
  workers_.for_ranges(counts_.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    float* sum = counts_.data(begin);
    std::fill(sum, counts_.data(end), 0.0F);
    for (const Group& group : groups_) {
      std::transform(group.counts.data(begin), group.counts.data(end), sum, sum, std::plus{});
    }
  });
}

// Under its own prior a small topic keeps shrinking, until it holds only a few rare words, so free
// topics are helped. A theme may rightly be that small, and a narrow one is held back (themes.h).
std::vector<float> Refinement::working_prior() const {
  constexpr float kHelp = 0.2F;
  std::vector<float> prior = prior_.prior();
  const auto strength = [&] { return std::accumulate(prior.begin(), prior.end(), 0.0F); };
  const float learned = strength();
  const float mean = learned / static_cast<float>(prior.size());
  for (std::size_t j = 0; j < prior.size(); ++j) {
    if (seeds_[j].empty()) prior[j] += kHelp * std::max(mean - prior[j], 0.0F);
  }
  // The prior is learned from what this one finds, so help that added to it would compound.
  const double scale = learned / strength();
  const auto tokens = tokens_by_topic();
  const double all = std::reduce(tokens.begin(), tokens.end());
  for (std::size_t j = 0; j < prior.size(); ++j) {
    const double excess = std::max(1.0, tokens[j] / (largest_shares_[j] * all));
    prior[j] =
        std::max(static_cast<float>(scale * prior[j] / std::pow(excess, 8)), Model::kLeastPrior);
  }
  return prior;
}

// Returns the share of the tokens that changed topic.
double Refinement::pass(float momentum) {
  const std::size_t k = counts_.columns();
  double change = 0;
  for (std::size_t round = 0; round < rounds_; ++round) {
    Group& group = groups_[round];
    request_.folds = group.folds;
    request_.prior = working_prior();
    // The last exchange has set the table of counts back to zero.
    result_.topic_tokens.clear();
    result_.tables.clear();
    result_.exposure = {};
    corpus_.run(request_, result_);
    prior_.update(result_);
    for (std::size_t j = 0; j < k; ++j) {
      const double tokens = result_.topic_tokens[j].value();
      group.tokens[j] = std::max(0.0, tokens + (momentum * (tokens - group.tokens[j])));
    }
    change += exchange(&group, groups_[(round + 1) % rounds_], momentum);
  }
  return change / (2 * all_tokens_);
}

Matrix Refinement::topics_without(std::size_t fold) {
  const auto holds_it = [&](const Group& group) { return has_fold(group.folds, fold); };
  exchange(nullptr, *std::ranges::find_if(groups_, holds_it), 0);
  return std::exchange(request_.topics, {});
}

// One sweep over the words both takes in a fold's result and builds the topics for the next fold.
// The topics' sums are needed before it, so the caller foresees the fold's part of them.
double Refinement::exchange(Group* replaced, const Group& next, float momentum) {
  const std::size_t words = counts_.rows();
  const std::size_t k = counts_.columns();
  Group& own = replaced != nullptr ? *replaced : groups_.front();
  Matrix prior(1, k);
  std::ranges::copy(request_.prior, prior.data());
  Matrix scales(1, k);
  std::ranges::transform(tokens_by_topic(&next), scales.data(), [&](double tokens) {
    return static_cast<float>(1 / (tokens + (static_cast<double>(words) * smoothing_)));
  });
  Matrix sums((words + kGrain - 1) / kGrain, k);
  std::vector<double> changes(sums.rows());
  workers_.for_ranges(words, kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    changes[begin / kGrain] = kernels::active().exchange_fold(
        {.words = end - begin,
         .columns = k,
         .stride = counts_.stride(),
         .fresh = replaced != nullptr ? result_.counts.data(begin) : nullptr,
         .units = &request_.units[begin],
         .tokens = &own.word_tokens[begin],
         .prior = prior.data(),
         .momentum = momentum,
         .fold = own.counts.data(begin),
         .total = counts_.data(begin),
         .next = next.counts.data(begin),
         .next_tokens = &next.word_tokens[begin],
         .smoothing = static_cast<float>(smoothing_),
         .topic_scales = scales.data(),
         .topics = request_.topics.data(begin),
         .fold_sums = sums.data(begin / kGrain)});
  });
  ceilings_.lower(request_.topics);
  confine_seeds(seeds_, request_.topics);
  if (replaced != nullptr) own.tokens = column_sums(sums);
  return std::accumulate(changes.begin(), changes.end(), 0.0);
}

std::vector<double> Refinement::tokens_by_topic(const Group* without) const {
  std::vector<double> tokens(counts_.columns());
  for (const Group& group : groups_) {
    if (&group != without)
      std::ranges::transform(tokens, group.tokens, tokens.begin(), std::plus{});
  }
  return tokens;
}

Matrix Refinement::take_counts() {
  add_up_groups();  // The running total has gathered rounding errors.
  ceilings_.move_excess(counts_);
  groups_.clear();
  request_ = {};
  result_ = {};
  return std::move(counts_);
}

}  // namespace killick
