#include "killick/choose.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "evaluate/coherence.h"
#include "killick/runners.h"
#include "learn/memory_demand.h"
#include "learn/pairing.h"
#include "learn/plan.h"
#include "learn/refine/held_out.h"
#include "learn/subsample.h"
#include "learn/topics_from_counts.h"

namespace killick {
namespace {

constexpr std::size_t kExtraTables = 3;  // For two embeddings, and one fit beside another.

double mean(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

// The options' number of topics is the largest.
class Sweep {
 public:
  Sweep(const StoredCounts& counts, const std::vector<std::string>& vocabulary, FitOptions options,
        Workers& workers, bool merge_near_copies)
      : counts_(counts),
        options_(std::move(options)),
        workers_(workers),
        prepared_(
            prepare(counts, workers, options_.storage,
                    memory_demand(options_, counts.vocabulary_size(), workers.size(), kExtraTables),
                    {}, merge_near_copies)),
        themes_(find_seeds(options_.themes, vocabulary, prepared_.columns, warnings_)),
        runner_(make_runner(prepared_, workers)),
        totals_(*runner_),
        test_(*runner_, totals_, options_.tuning, workers),
        most_folds_(*runner_, totals_, test_.other_folds(), options_, workers),
        half_(*runner_, totals_, kHalves[has_fold(kHalves[0], test_.fold()) ? 0 : 1], options_,
              workers) {
    options_.max_passes =
        std::min(options_.max_passes, static_cast<int>(options_.tuning.sweep_epochs));
    const double per_topic = totals_.all().documents / static_cast<double>(options_.topics);
    const bool is_large = totals_.all().all_tokens() >= options_.tuning.large_corpus_tokens;
    if (is_large && options_.refine &&
        per_topic >= options_.tuning.sweep_ample_documents_per_topic) {
      most_folds_.refine_on_half();
      half_.refine_on_half();
    }
  }

  [[nodiscard]] const Subsample& most_folds() const { return most_folds_; }
  [[nodiscard]] const HeldOutFold& test() const { return test_; }

  // Its number of topics is lower than asked for if the documents cannot give as many.
  Candidate score(std::size_t k) {
    options_.topics = k;
    Subsample::Fit fit = most_folds_.fit(options_, themes_);
    if (fit.counts.columns() != k) return {};
    Candidate scored{.topics = k};
    const Pairing pairing =
        pair_topics(fit.counts, std::vector<std::size_t>(k, 1), half_.fit(options_, themes_).counts,
                    totals_.all().tokens, options_.tuning, workers_);
    scored.stability = mean(pairing.similarity);
    Model model;
    model.records.assign(k, {.share = 1});
    model.topics = topics_from_counts(std::move(fit.counts), fit.smoothing, workers_);
    auto top = model.top_words(options_.tuning.sweep_top_words, 0);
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
  std::unique_ptr<PassRunner> runner_;
  FoldTotals totals_;
  HeldOutFold test_;
  Subsample most_folds_;
  Subsample half_;
};

std::string percent(double share) { return std::to_string(std::lround(100 * share)) + "%"; }

void recommend(Choice& choice, const std::set<std::size_t>& gaps, const HeldOutFold& test,
               const Tuning& tuning) {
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
    if (!gaps.contains(one.topics) || gain(one) < gain(likeliest) - tuning.sweep_clear_gain)
      continue;
    choice.recommended = one.topics;
    choice.reason = "the co-occurrence has a gap after " + std::to_string(one.topics) +
                    " eigenvalues, and no other number predicts held-out words clearly better";
    return;
  }
  const double least_stability = std::min(
      tuning.sweep_min_stability, std::ranges::max(all, {}, &Candidate::stability).stability);
  std::vector<Candidate> stable;
  std::ranges::copy_if(all, std::back_inserter(stable),
                       [&](const Candidate& one) { return one.stability >= least_stability; });
  const double most = gain(std::ranges::max(stable, {}, gain));
  const Candidate best = *std::ranges::find_if(stable, [&](const Candidate& one) {
    return gain(one) >= std::min(most, tuning.sweep_enough_gain * most);
  });
  choice.recommended = best.topics;
  choice.reason = "no one number stands out, and more would add little or be unstable: it has " +
                  percent(gain(best) / gain(likeliest)) +
                  " of the best gain in held-out likelihood, and a stability of " +
                  percent(best.stability);
  if (all.size() > 1 && best.topics == all.back().topics) {
    choice.reason += ". It is the largest tried, so more may be better";
  }
}

}  // namespace

std::vector<std::size_t> default_sweep(const StoredCounts& counts, std::size_t themes,
                                       const Tuning& tuning) {
  // Large values are rounded to multiples of five, which are easier to read.
  constexpr double kRoundStep = 5;
  constexpr double kLargestUnrounded = 20;

  // Themes would have to take in the whole corpus without a free topic beside them.
  const double least = std::max(2.0, static_cast<double>(themes + 1));
  const double fillable =
      static_cast<double>(counts.documents()) / tuning.sweep_documents_per_topic;
  double most = std::max(tuning.sweep_min_largest, std::min(fillable, tuning.sweep_max_largest));
  if (themes > 0) most = std::max(most, 2 * least);

  std::set<std::size_t> values;
  for (std::size_t i = 0; i < tuning.sweep_values; ++i) {
    // Even steps in the cube root are fine among few topics, yet leave no wide gap among many.
    const double along = static_cast<double>(i) / static_cast<double>(tuning.sweep_values - 1);
    const double value = std::pow(std::lerp(std::cbrt(least), std::cbrt(most), along), 3);
    const double step = value > std::max(kLargestUnrounded, least + kRoundStep) ? kRoundStep : 1;
    values.insert(static_cast<std::size_t>(step * std::round(value / step)));
  }
  return {values.begin(), values.end()};
}

Choice choose_k(const StoredCounts& counts, const std::vector<std::string>& vocabulary,
                std::vector<std::size_t> values, const FitOptions& options, Workers& workers,
                bool merge_near_copies) {
  constexpr std::size_t kMaxValues = 100;
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  if (values.empty() || values.size() > kMaxValues) throw Error("give from 1 to 100 values of k");
  FitOptions checked = options;
  checked.parents = 0;
  for (const auto k : {values.front(), values.back()}) {
    checked.topics = k;
    checked.check(counts.vocabulary_size());
  }
  const auto start = [&] {
    const Workers::Stage stage(workers, "choosing k", 0);
    return std::make_unique<Sweep>(counts, vocabulary, checked, workers, merge_near_copies);
  };
  const auto sweep = start();
  const Subsample& most_folds = sweep->most_folds();
  if (most_folds.most_topics() == 0 || sweep->test().word_frequency_perplexity() == 0) {
    throw Error(ErrorCode::kInvalidInput,
                "there are too few documents to choose the number of topics; give it with `topics`",
                "topics");
  }
  const auto gaps = widest_and_last_gap(most_folds.spectrum(), values.front(), options.tuning);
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
  recommend(choice, gaps, sweep->test(), options.tuning);
  return choice;
}

}  // namespace killick
