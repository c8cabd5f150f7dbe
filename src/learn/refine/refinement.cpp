#include "learn/refine/refinement.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/hashing.h"
#include "base/random.h"
#include "kernels/dense.h"
#include "kernels/dispatch.h"
#include "killick/model.h"

namespace killick {
namespace {

constexpr std::size_t kGrain = 512;

double smoothing_excess(int epochs, const Tuning& tuning) {
  return std::cmp_less(epochs, tuning.shaping_epochs) ? 1 : tuning.smoothing_excess;
}

double tolerance_factor(std::size_t topics, const Tuning& tuning) {
  const double ratio = static_cast<double>(topics) / tuning.full_tolerance_topics;
  return std::min({ratio, std::sqrt(ratio), tuning.max_tolerance_growth});
}

FoldSet updated_folds(const FoldCounts& state) {
  FoldSet folds = 0;
  for (std::size_t round = 0; round < state.rounds; ++round) folds |= state.groups[round].folds;
  return folds;
}

}  // namespace

Refinement::Refinement(PassRunner& corpus, const FoldTotals& totals, FoldCounts state,
                       ThemeLimits limits, const FitOptions& options, Workers& workers)
    : corpus_(corpus),
      options_(options),
      workers_(workers),
      state_(std::move(state)),
      limits_(std::move(limits)),
      all_tokens_(totals.of(updated_folds(state_)).all_tokens()) {
  request_.units = expectation_units(totals.all().tokens);
}

void Refinement::run_until(int epochs) {
  if (state_.epochs == 0) workers_.report("refining", 0);
  request_.topics.reshape(state_.total.rows(), state_.total.columns());
  result_.counts.reshape(state_.total.rows(), state_.total.columns());
  request_.prior = working_prior();
  exchange(nullptr, state_.groups.front(), 0);

  Checkpoints* checkpoints = corpus_.checkpoints();
  const std::uint64_t key = checkpoints != nullptr ? checkpoint_key(epochs) : 0;
  if (checkpoints != nullptr) checkpoints->restore(key, checkpoint_state());

  const Tuning& tuning = options_.tuning;
  const double aim = options_.tolerance * tolerance_factor(state_.total.columns(), tuning);
  const double enough_at_limit = std::max(aim, options_.tolerance);
  while (!converged_ && state_.epochs < epochs) {
    // The first change is away from the start, and says nothing about the next.
    const double moved = run_epoch(state_.epochs == 0 ? 0 : static_cast<float>(tuning.momentum));
    ++state_.epochs;
    converged_ = moved <= (state_.epochs < options_.max_passes ? aim : enough_at_limit);
    const double learned = state_.smoothing / smoothing_excess(state_.epochs - 1, tuning);
    state_.smoothing =
        smoothing_excess(state_.epochs, tuning) *
        next_smoothing(state_.total, state_.topic_tokens(), learned, tuning, workers_);
    if (checkpoints != nullptr) checkpoints->offer(key, checkpoint_state());

    // What moves falls about as one over the number of epochs, which foretells the end.
    const double toward_tolerance = converged_ ? 1 : aim / moved;
    const double toward_limit = state_.epochs / static_cast<double>(options_.max_passes);
    workers_.report("refining", std::max(toward_tolerance, toward_limit));
  }
}

// A hash of where this run starts, and of all that steers it from there.
std::uint64_t Refinement::checkpoint_key(int epochs) const {
  std::uint64_t key = mix(mix(std::bit_cast<std::uint64_t>(options_.tolerance)) + epochs);
  key =
      xxh64({reinterpret_cast<const char*>(&options_.tuning), sizeof(Tuning)}, key + state_.rounds);
  return hash_of(request_.topics, hash_of(state_.total, key));
}

CheckpointState Refinement::checkpoint_state() {
  CheckpointState saved;
  saved.add(&state_.epochs);
  saved.add(&converged_);
  saved.add(&state_.smoothing);
  state_.prior.add_to(saved);
  saved.add(state_.total);
  saved.add(request_.topics);
  for (std::size_t round = 0; round < state_.rounds; ++round) {
    state_.groups[round].counts.add_to(saved);
    saved.add(state_.groups[round].topic_tokens);
  }
  return saved;
}

// The learned prior, with help for small free topics. A theme may rightly be small, and a narrow
// one is held back (spectral/themes.h).
std::vector<float> Refinement::working_prior() const {
  const Tuning& tuning = options_.tuning;
  const auto help = static_cast<float>(tuning.small_topic_help);
  std::vector<float> prior = state_.prior.prior();
  const auto strength = [&] { return std::accumulate(prior.begin(), prior.end(), 0.0F); };
  const float learned = strength();
  const float mean = learned / static_cast<float>(prior.size());
  for (std::size_t j = 0; j < prior.size(); ++j) {
    if (limits_.seeds[j].empty()) prior[j] += help * std::max(mean - prior[j], 0.0F);
  }
  // The prior is learned from what this one finds, so help that added to it would compound.
  const double scale = learned / strength();
  const auto tokens = state_.topic_tokens();
  const double all = std::reduce(tokens.begin(), tokens.end());
  for (std::size_t j = 0; j < prior.size(); ++j) {
    const double excess = std::max(1.0, tokens[j] / (limits_.largest_shares[j] * all));
    const double penalty = std::pow(excess, tuning.oversize_penalty_power);
    prior[j] = std::max(static_cast<float>(scale * prior[j] / penalty), Model::kLeastPrior);
  }
  return prior;
}

// Returns the share of the tokens that changed topic.
double Refinement::run_epoch(float momentum) {
  const std::size_t k = state_.total.columns();
  double change = 0;
  for (std::size_t round = 0; round < state_.rounds; ++round) {
    FoldGroup& group = state_.groups[round];
    request_.folds = group.folds;
    request_.prior = working_prior();
    // The last exchange has set the table of counts back to zero.
    result_.topic_tokens.clear();
    result_.tables.clear();
    result_.exposure = {};
    corpus_.run(request_, result_);
    state_.prior.update(result_, options_.tuning);
    for (std::size_t j = 0; j < k; ++j) {
      const double tokens = result_.topic_tokens[j].value();
      group.topic_tokens[j] = std::max(0.0, tokens + (momentum * (tokens - group.topic_tokens[j])));
    }
    change += exchange(&group, state_.groups[(round + 1) % state_.rounds], momentum);
  }
  return change / (2 * all_tokens_);
}

Matrix Refinement::topics_without(std::size_t fold) {
  const auto holds_it = [&](const FoldGroup& group) { return has_fold(group.folds, fold); };
  exchange(nullptr, *std::ranges::find_if(state_.groups, holds_it), 0);
  return std::exchange(request_.topics, {});
}

// One sweep over the words both takes in a fold's result and builds the topics for the next fold.
// The topics' sums are needed before it, so the caller foresees the fold's part of them.
double Refinement::exchange(FoldGroup* replaced, const FoldGroup& next, float momentum) {
  const std::size_t words = state_.total.rows();
  const std::size_t k = state_.total.columns();
  FoldGroup& own = replaced != nullptr ? *replaced : state_.groups.front();
  Matrix prior(1, k);
  std::ranges::copy(request_.prior, prior.data());
  Matrix scales(1, k);
  std::ranges::transform(state_.topic_tokens(&next), scales.data(), [&](double tokens) {
    return static_cast<float>(1 / (tokens + (static_cast<double>(words) * state_.smoothing)));
  });
  Matrix sums((words + kGrain - 1) / kGrain, k);
  std::vector<double> changes(sums.rows());
  workers_.for_ranges(words, kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    changes[begin / kGrain] = kernels::active().exchange_fold(
        {.fold = own.counts.rows(begin, end),
         .next = next.counts.rows(begin, end),
         .fresh = replaced != nullptr ? result_.counts.data(begin) : nullptr,
         .units = &request_.units[begin],
         .prior = prior.data(),
         .momentum = momentum,
         .total = state_.total.data(begin),
         .smoothing = static_cast<float>(state_.smoothing),
         .topic_scales = scales.data(),
         .topics = request_.topics.data(begin),
         .fold_sums = sums.data(begin / kGrain)});
  });
  limits_.ceilings.lower(request_.topics);
  confine_seeds(limits_.seeds, request_.topics);
  if (replaced != nullptr) own.topic_tokens = column_sums(sums);
  return std::accumulate(changes.begin(), changes.end(), 0.0);
}

Matrix Refinement::take_counts() {
  request_ = {};
  result_ = {};
  state_.add_up(workers_);
  state_.groups.clear();
  limits_.ceilings.move_excess(state_.total);
  return std::move(state_.total);
}

FoldCounts Refinement::take_state() {
  request_ = {};
  result_ = {};
  return std::move(state_);
}

}  // namespace killick
