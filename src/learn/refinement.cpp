#include "learn/refinement.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/dense.h"
#include "kernels/dispatch.h"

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
                       const AnchorTopics& start, Workers& workers)
    : corpus_(corpus),
      workers_(workers),
      seeds_(start.seeds),
      largest_shares_(start.largest_shares),
      all_tokens_(totals.of(folds).all_tokens()),
      folds_of_word_(start.memberships.rows()),
      counts_(scale_rows(start.memberships, totals.of(folds).tokens, workers)),
      prior_(column_sums(counts_)),
      request_(expectation_request(totals.all().tokens)) {
  const Matrix& memberships = start.memberships;
  std::array<std::vector<double>, kFolds> tokens;
  workers.for_each(kFolds, [&](std::size_t fold, std::size_t) {
    Workers alone(1);
    tokens[fold] = totals.of(only_fold(fold)).tokens;
    fold_counts_[fold] = has_fold(folds, fold) ? scale_rows(memberships, tokens[fold], alone)
                                               : Matrix(memberships.rows(), memberships.columns());
    fold_tokens_[fold] = column_sums(fold_counts_[fold]);
  });
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    if (has_fold(folds, fold)) folds_.push_back(fold);
    for (std::size_t w = 0; w < folds_of_word_.size(); ++w) {
      if (tokens[fold][w] > 0) folds_of_word_[w] |= only_fold(fold);
    }
  }
  request_.state = Matrix(counts_.rows(), counts_.columns());
  result_.by_word.reshape(counts_.rows(), counts_.columns());
}

Refinement::Summary Refinement::run(const FitOptions& options) {
  Summary summary;
  workers_.report("refining", 0);
  topics_without(folds_.front());
  while (!summary.converged && summary.passes < options.max_passes) {
    const double moved = pass(summary.passes++ == 0 ? 0 : kMomentum);
    summary.converged = moved <= options.tolerance;
    smoothing_ = next_smoothing(counts_, tokens_by_topic(kAllFolds), smoothing_, workers_);
    // What moves falls about as one over the number of passes, which foretells the end.
    workers_.report("refining", std::max(summary.converged ? 1 : options.tolerance / moved,
                                         summary.passes / static_cast<double>(options.max_passes)));
  }
  return summary;
}

// Under its own prior a small topic keeps shrinking, until it holds only a few rare words, so free
// topics are helped. A theme may rightly be that small, and a narrow one is held back (themes.h).
std::vector<float> Refinement::working_prior() const {
  constexpr float kFlattening = 0.3F;
  std::vector<float> prior = prior_.prior();
  const float mean =
      std::accumulate(prior.begin(), prior.end(), 0.0F) / static_cast<float>(prior.size());
  const auto tokens = tokens_by_topic(kAllFolds);
  for (std::size_t j = 0; j < prior.size(); ++j) {
    const double excess = std::max(1.0, tokens[j] / (largest_shares_[j] * all_tokens_));
    const auto held_back = static_cast<float>(prior[j] / std::pow(excess, 8));
    prior[j] = seeds_[j].empty() ? std::lerp(prior[j], mean, kFlattening)
                                 : std::max(held_back, Model::kLeastPrior);
  }
  return prior;
}

// Returns the share of the tokens that changed topic.
double Refinement::pass(float momentum) {
  const std::size_t k = counts_.columns();
  double change = 0;
  for (std::size_t step = 0; step < folds_.size(); ++step) {
    const std::size_t fold = folds_[step];
    request_.folds = only_fold(fold);
    request_.prior = working_prior();
    result_.sums.clear();
    corpus_.run(request_, result_);
    prior_.update(result_);
    for (std::size_t j = 0; j < k; ++j) {
      const double tokens = result_.sum(k + 1 + j);
      fold_tokens_[fold][j] = std::max(0.0, tokens + (momentum * (tokens - fold_tokens_[fold][j])));
    }
    change += exchange(only_fold(fold), fold, folds_[(step + 1) % folds_.size()], momentum);
  }
  return change / (2 * all_tokens_);
}

const Matrix& Refinement::topics_without(std::size_t fold) {
  exchange(0, fold, fold, 0);
  return request_.state;
}

// One sweep over the words both takes in a fold's result and builds the topics for the next fold.
// The topics' sums are needed before it, so the caller foresees the fold's part of them.
double Refinement::exchange(FoldSet replaced, std::size_t fold, std::size_t next, float momentum) {
  const std::size_t words = counts_.rows();
  const std::size_t k = counts_.columns();
  Matrix scales(1, k);
  std::ranges::transform(
      tokens_by_topic(kAllFolds & ~only_fold(next)), scales.data(), [&](double tokens) {
        return static_cast<float>(1 / (tokens + (static_cast<double>(words) * smoothing_)));
      });
  Matrix sums((words + kGrain - 1) / kGrain, k);
  std::vector<double> changes(sums.rows());
  workers_.for_ranges(words, kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    changes[begin / kGrain] =
        kernels::active().exchange_fold({.words = end - begin,
                                         .columns = k,
                                         .stride = counts_.stride(),
                                         .folds_of_word = &folds_of_word_[begin],
                                         .fold_bit = replaced,
                                         .next_bit = only_fold(next),
                                         .fresh = result_.by_word.data(begin),
                                         .units = &request_.units[begin],
                                         .momentum = momentum,
                                         .fold = fold_counts_[fold].data(begin),
                                         .total = counts_.data(begin),
                                         .next = fold_counts_[next].data(begin),
                                         .smoothing = static_cast<float>(smoothing_),
                                         .topic_scales = scales.data(),
                                         .topics = request_.state.data(begin),
                                         .fold_sums = sums.data(begin / kGrain)});
  });
  confine_seeds(seeds_, request_.state);
  if (replaced != 0) fold_tokens_[fold] = column_sums(sums);
  return std::accumulate(changes.begin(), changes.end(), 0.0);
}

std::vector<double> Refinement::tokens_by_topic(FoldSet folds) const {
  std::vector<double> tokens(counts_.columns());
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    if (has_fold(folds, fold))
      std::ranges::transform(tokens, fold_tokens_[fold], tokens.begin(), std::plus{});
  }
  return tokens;
}

Matrix Refinement::take_counts() {
  // Added afresh, since the running total has gathered rounding errors.
  workers_.for_ranges(counts_.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    float* sum = counts_.data(begin);
    std::fill(sum, counts_.data(end), 0.0F);
    for (const Matrix& fold : fold_counts_) {
      std::transform(fold.data(begin), fold.data(end), sum, sum, std::plus{});
    }
  });
  fold_counts_ = {};
  request_ = {};
  result_ = {};
  return std::move(counts_);
}

}  // namespace killick
