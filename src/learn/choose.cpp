#include "killick/choose.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "evaluate/coherence.h"
#include "learn/fitting.h"
#include "learn/refine/held_out.h"
#include "learn/refine/refinement.h"
#include "learn/refits.h"
#include "passes/shard_runner.h"

namespace killick {
namespace {

constexpr int kBriefPasses = 3;
constexpr std::size_t kTopWords = 10;
// Smaller gains in log-likelihood are within the luck of a brief fit.
constexpr double kClearGain = 0.004;

double mean(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

// A gap is where an eigenvalue stands well above the next, beside how fast those that follow fall.
// Small topics make a last gap after the widest, and so may noise.
std::set<std::size_t> widest_and_last_gap(const Subspace& subspace, std::size_t least) {
  constexpr double kLeastFall = 0.04;
  constexpr double kTimesUsual = 6;
  constexpr std::size_t kFollowing = 10;
  auto values = subspace.eigenvalues;
  values.push_back(std::max(subspace.next_eigenvalue, Eigenpairs::kResolution / 10));
  std::vector<std::pair<double, std::size_t>> gaps;
  for (std::size_t k = std::max<std::size_t>(least, 2); k < values.size(); ++k) {
    const double fall = std::log(values[k - 1] / values[k]);
    const std::size_t end = std::min(values.size() - 1, k + kFollowing);
    const double usual =
        end > k + 2 ? std::log(values[k] / values[end]) / static_cast<double>(end - k) : kLeastFall;
    if (fall > std::max(kLeastFall, kTimesUsual * usual)) gaps.emplace_back(fall, k);
  }
  if (gaps.empty()) return {};
  return {std::ranges::max(gaps).second, gaps.back().second};
}

// The options' number of topics is the largest.
class Sweep {
 public:
  Sweep(const StoredCounts& counts, const std::vector<std::string>& vocabulary, FitOptions options,
        Workers& workers)
      : counts_(counts),
        options_(std::move(options)),
        workers_(workers),
        prepared_(prepare(counts, workers, options_.storage,
                          memory_demand(options_, counts.vocabulary_size(), workers.size(), 3))),
        themes_(find_seeds(options_.themes, vocabulary, prepared_.columns, warnings_)),
        runner_(prepared_.shard, workers),
        totals_(runner_),
        test_(runner_, totals_, workers),
        most_folds_(runner_, totals_, test_.other_folds(), options_.topics, workers),
        half_(runner_, totals_, kHalves[has_fold(kHalves[0], test_.fold()) ? 0 : 1],
              options_.topics, workers) {
    options_.max_passes = std::min(options_.max_passes, kBriefPasses);
  }

  [[nodiscard]] const Subsample& most_folds() const { return most_folds_; }
  [[nodiscard]] const HeldOutFold& test() const { return test_; }

  // Its number of topics is lower than asked for if the documents cannot give as many.
  Candidate score(std::size_t k) {
    options_.topics = k;
    Subsample::Fit fit = most_folds_.fit(options_, themes_);
    if (fit.counts.columns() != k) return {};
    Candidate scored{.topics = k};
    scored.stability = mean(similarity_to_partners(fit.counts, std::vector<std::size_t>(k, 1),
                                                   half_.fit(options_, themes_).counts,
                                                   totals_.all().tokens, workers_)
                                .similarity);
    Model model;
    model.records.assign(k, {.share = 1});
    model.topics = topics_from_counts(std::move(fit.counts), fit.smoothing, workers_);
    auto top = model.top_words(kTopWords, 0);
    for (auto& words : top) {
      for (auto& word : words) word = prepared_.columns[word];
    }
    const Coherence coherence = coherence_of(top, counts_, workers_);
    scored.coherence = mean(coherence.by_topic);
    scored.distinctiveness = coherence.diversity;
    scored.log_likelihood = -std::log(test_.score_topics(std::move(model.topics), fit.prior));
    return scored;
  }

 private:
  const StoredCounts& counts_;
  FitOptions options_;
  Workers& workers_;
  PreparedCorpus prepared_;
  std::vector<std::string> warnings_;  // The fit that follows gives them.
  Seeds themes_;
  ShardRunner runner_;
  FoldTotals totals_;
  HeldOutFold test_;
  Subsample most_folds_;
  Subsample half_;
};

std::string percent(double share) { return std::to_string(std::lround(100 * share)) + "%"; }

void recommend(Choice& choice, const std::set<std::size_t>& gaps, const HeldOutFold& test) {
  const auto& all = choice.candidates;
  const Candidate likeliest = std::ranges::max(all, {}, &Candidate::log_likelihood);
  const auto gain = [&](const Candidate& one) {
    return one.log_likelihood - choice.unigram_log_likelihood;
  };
  if (!test.beats_word_frequencies(std::exp(-likeliest.log_likelihood))) {
    choice.recommended = all.front().topics;
    choice.reason =
        "no number of topics predicts held-out words clearly better than word frequencies alone, "
        "so this is merely the smallest; add documents";
    return;
  }
  for (const Candidate& one : all) {
    if (!gaps.contains(one.topics) || gain(one) < gain(likeliest) - kClearGain) continue;
    choice.recommended = one.topics;
    choice.reason = "the co-occurrence has a gap after " + std::to_string(one.topics) +
                    " eigenvalues, and no other number predicts held-out words clearly better";
    return;
  }
  const Candidate best = std::ranges::max(all, {}, [&](const Candidate& one) {
    return gain(one) * one.stability * one.distinctiveness;
  });
  choice.recommended = best.topics;
  choice.reason = "no one number stands out, and this is the best balance: it has " +
                  percent(gain(best) / gain(likeliest)) +
                  " of the best gain in held-out likelihood, a stability of " +
                  percent(best.stability) + " and " + percent(best.distinctiveness) +
                  " distinct top words";
  if (all.size() > 1 && best.topics == all.back().topics) {
    choice.reason += ". It is the largest tried, so more may be better";
  }
}

}  // namespace

std::vector<std::size_t> default_sweep(const StoredCounts& counts, std::size_t themes) {
  constexpr int kValues = 10;
  constexpr double kDocumentsForATopic = 10;
  // Themes would have to take in the whole corpus without a free topic beside them.
  const double least = std::max(2.0, static_cast<double>(themes + 1));
  const double fillable = static_cast<double>(counts.documents()) / kDocumentsForATopic;
  const double most = std::max(std::clamp(fillable, 6.0, 100.0), themes > 0 ? 2 * least : 0);
  std::set<std::size_t> values;
  for (int step = 0; step < kValues; ++step) {
    // Even steps in the cube root are fine among few topics, yet leave no wide gap among many.
    const double value =
        std::pow(std::lerp(std::cbrt(least), std::cbrt(most), step / (kValues - 1.0)), 3);
    const double round = value > std::max(20.0, least + 5) ? 5 : 1;
    values.insert(static_cast<std::size_t>(round * std::round(value / round)));
  }
  return {values.begin(), values.end()};
}

Choice choose_k(const StoredCounts& counts, const std::vector<std::string>& vocabulary,
                std::vector<std::size_t> values, const FitOptions& options, Workers& workers) {
  constexpr std::size_t kMaxValues = 100;
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  if (values.empty() || values.size() > kMaxValues) throw Error("give from 1 to 100 values of k");
  FitOptions checked = options;
  for (const auto k : {values.front(), values.back()}) {
    checked.topics = k;
    checked.check(counts.vocabulary_size());
  }
  const auto start = [&] {
    const Workers::Stage stage(workers, "choosing k", 0);
    return std::make_unique<Sweep>(counts, vocabulary, checked, workers);
  };
  const auto sweep = start();
  const Subsample& most_folds = sweep->most_folds();
  if (most_folds.most_topics() == 0 || sweep->test().word_frequency_perplexity() == 0) {
    throw Error("there are too few documents to choose the number of topics; give it with -k");
  }
  const auto gaps = widest_and_last_gap(most_folds.subspace(), values.front());
  for (const auto gap : gaps) {
    const auto place = std::ranges::lower_bound(values, gap);
    if (*place != gap) values.insert(place, gap);
  }

  Choice choice;
  choice.unigram_log_likelihood = -std::log(sweep->test().word_frequency_perplexity());
  const auto all = static_cast<double>(std::reduce(values.begin(), values.end()));
  double done = 0;
  for (const auto k : values) {
    if (k > most_folds.most_topics()) break;
    const Workers::Stage stage(workers, "choosing k", done / all);
    if (const Candidate scored = sweep->score(k); scored.topics == k) {
      choice.candidates.push_back(scored);
    }
    done += static_cast<double>(k);
  }
  if (choice.candidates.empty()) {
    throw TooManyTopics(values.front(), std::min(values.front() - 1, most_folds.most_topics()));
  }
  recommend(choice, gaps, sweep->test());
  return choice;
}

}  // namespace killick
