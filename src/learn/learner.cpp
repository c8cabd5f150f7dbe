#include "learn/learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "kernels/dense.h"
#include "learn/refine/ceilings.h"
#include "learn/refine/company.h"
#include "learn/refine/held_out.h"
#include "learn/refine/one_round.h"
#include "learn/refine/refine.h"
#include "learn/spectral/anchor_topics.h"
#include "learn/spectral/anchors.h"
#include "learn/spectral/separation.h"
#include "learn/spectral/topic_cooccurrence.h"
#include "learn/topics_from_counts.h"

namespace killick {
namespace {

void set_prior(const std::vector<float>& prior, Model& model) {
  for (std::size_t j = 0; j < model.records.size(); ++j) model.records[j].prior = prior[j];
}

class Learner {
 public:
  Learner(PassRunner& corpus, FitOptions options, const Seeds& themes, Workers& workers)
      : corpus_(corpus),
        options_(std::move(options)),
        tuning_(options_.tuning),
        themes_(themes),
        workers_(workers),
        totals_(corpus),
        test_(corpus, totals_, tuning_, workers) {}

  Model learn() {
    const bool none_free = themes_.size() == options_.topics && options_.topics < Model::kMaxTopics;
    if (none_free && leave_subjects_out(themes_, corpus_, totals_.all(), tuning_)) {
      ++options_.topics;
      try {
        Model model = learn_topics();
        model.diagnostics.warnings.emplace_back(
            "every topic is a theme, but the documents have other subjects too; those go to a "
            "dropped topic, so ask for more topics to see them");
        return model;
      } catch (const TooManyTopics&) {
        --options_.topics;  // The documents have no room for it.
      }
    }
    return learn_topics();
  }

 private:
  Model learn_topics() { return options_.refine ? refined() : unrefined(); }

  [[nodiscard]] bool can_hold_out() const {
    return totals_.all().documents >= tuning_.min_documents_to_hold_out;
  }

  Model unrefined() {
    Model model = anchor_model();
    // The check needs a second solve, which a large corpus's steep spectrum makes needless.
    const Spectrum spectrum{.eigenvalues = model.diagnostics.eigenvalues,
                            .next_eigenvalue = model.diagnostics.next_eigenvalue};
    if (can_hold_out() && is_steep(spectrum, tuning_)) return model;
    const auto trial = try_without_test_fold();
    check_for_noise(model, trial ? score_trial(*trial, tuning_.first_smoothing) : 0);
    return model;
  }

  Model refined() {
    const std::optional<AnchorTopics> trial = try_without_test_fold();
    const bool starts_from_trial = trial && can_hold_out();
    const bool anchors_may_win = starts_from_trial && themes_.empty() && !trial->are_spread();
    if (anchors_may_win) {
      if (auto model = without_futile_refinement(*trial)) return std::move(*model);
    }
    trial_pairs_.reset();  // Refinement needs the memory.
    // Spread topics are scored first, while no other table of their size is in memory.
    const bool is_spread = trial && trial->are_spread();
    double anchor_perplexity = is_spread ? score_trial(*trial, tuning_.first_smoothing) : 0;
    auto [model, perplexity] =
        starts_from_trial ? refine(*trial) : refine(anchor_topics(kAllFolds, options_));
    if (!trial) {
      check_for_noise(model, 0);
      return std::move(model);
    }

    if (!is_spread) {
      anchor_perplexity =
          score_trial(*trial, model.totals.smoothing / tuning_.final_smoothing_share);
    }
    if (anchors_may_win && anchor_perplexity < margin_for(*trial) * perplexity) {
      model = {};
      model = anchor_model_after(*trial);
    }

    // The test fold has swayed the refined topics through the other folds, enough to make noise
    // look like topics. Only topics that never saw that fold can show that there is more.
    if (options_.topics == 1 || test_.beats_word_frequencies(anchor_perplexity)) {
      check_for_noise(model, anchor_perplexity);
    } else {
      Refinement blind = run_refinement(test_.other_folds(), trial->start);
      check_for_noise(model, test_.score_topics(blind.topics_without(test_.fold()), blind.prior()));
    }
    return std::move(model);
  }

  [[nodiscard]] double margin_for(const AnchorTopics& trial) const {
    return trial.start.plan.wide_margin ? tuning_.refinement_margin_with_gap
                                        : tuning_.refinement_margin;
  }

  // The anchor model, if one round gains so little that refinement would never gain its margin.
  std::optional<Model> without_futile_refinement(const AnchorTopics& trial) {
    if (!trial.start.plan.wide_gap || totals_.all().all_tokens() < tuning_.large_corpus_tokens) {
      return std::nullopt;
    }
    const double smoothing = tuning_.first_smoothing;
    const std::vector<float> prior = prior_of(trial);
    const double before = test_.score_memberships(trial.start.memberships, prior, smoothing);
    if (!test_.beats_word_frequencies(before)) return std::nullopt;
    const double after =
        test_.score_memberships(after_one_round(trial.start.memberships, prior, smoothing, corpus_,
                                                totals_, test_.other_folds(), workers_),
                                prior, smoothing);
    const double foreseen_gain = tuning_.gain_over_first_round * std::abs(std::log(before / after));
    if (foreseen_gain >= std::log(margin_for(trial))) return std::nullopt;
    Model model = anchor_model_after(trial);
    check_for_noise(model, before);
    return model;
  }

  AnchorTopics anchor_topics(FoldSet folds, const FitOptions& options) {
    const WordTotals totals = totals_.of(folds);
    Embedding embedding =
        embed(corpus_, folds, totals, options, workers_, std::exchange(trial_pairs_, std::nullopt));
    if (folds != kAllFolds && options.refine) trial_pairs_ = std::move(embedding.pairs);
    embedding.pairs.reset();
    return anchor_topics_of(std::move(embedding), totals, themes_, options, workers_);
  }

  Refinement run_refinement(FoldSet folds, const Start& start) {
    Refinement refinement = begin_refinement(corpus_, totals_, folds, start, options_, workers_);
    refinement.run_until(options_.max_passes);
    return refinement;
  }

  std::optional<AnchorTopics> try_without_test_fold() {
    if (totals_.documents(test_.fold()) == totals_.all().documents) return std::nullopt;
    try {
      return anchor_topics(test_.other_folds(), options_);
    } catch (const TooManyTopics&) {
      return std::nullopt;  // All the documents may still give enough.
    }
  }

  [[nodiscard]] std::vector<float> prior_of(const AnchorTopics& trial) const {
    const Matrix& memberships = trial.start.memberships;
    std::vector<double> tokens(memberships.columns());
    for (std::size_t w = 0; w < memberships.rows(); ++w) {
      const double of_word = totals_.all().tokens[w];
      for (std::size_t j = 0; j < tokens.size(); ++j) tokens[j] += of_word * memberships(w, j);
    }
    if (trial.are_spread()) {
      return PriorEstimate(tokens, tuning_.first_prior_strength, tuning_).prior();
    }
    return prior_from_moments(anchor_cooccurrence(trial.anchor_points, tokens, workers_), tuning_);
  }

  double score_trial(const AnchorTopics& trial, double smoothing) {
    return test_.score_memberships(trial.start.memberships, prior_of(trial), smoothing);
  }

  Model model_of(Matrix counts, double smoothing, const AnchorTopics& found) {
    const WordTotals& all = totals_.all();
    Model model;
    const std::vector<double> topic_tokens = column_sums(counts);
    const double tokens = std::accumulate(topic_tokens.begin(), topic_tokens.end(), 0.0);
    const auto anchors = surviving_anchors(counts, all.tokens, found.anchors, tuning_);
    for (std::size_t j = 0; j < topic_tokens.size(); ++j) {
      model.records.push_back(
          {.anchor = static_cast<std::int64_t>(anchors[j]), .share = topic_tokens[j] / tokens});
    }
    model.topics = topics_from_counts(std::move(counts), smoothing, workers_);
    const Seeds& seeds = found.start.seeds;
    for (std::size_t t = 0; t < themes_.size(); ++t) {
      const auto j = std::ranges::find(seeds, themes_[t]) - seeds.begin();
      model.records[j].name = options_.themes[t].name;
      model.records[j].seeds = themes_[t];
    }
    if (!themes_.empty()) {
      model.topics = with_seeds_confined(std::move(model.topics), seeds, workers_);
    }
    model.totals = {.documents = all.documents,
                    .tokens = tokens,
                    .smoothing = smoothing,
                    .document_frequencies = all.document_frequencies};
    model.diagnostics.eigenvalues = found.subspace.spectrum.eigenvalues;
    model.diagnostics.next_eigenvalue = found.subspace.spectrum.next_eigenvalue;
    model.diagnostics.plan = found.start.plan;
    model.diagnostics.anchor_separations = anchor_separations(found.anchor_points, workers_);
    model.diagnostics.converged = found.subspace.converged;
    return model;
  }

  Model anchor_model() {
    FitOptions unrefined = options_;
    unrefined.refine = false;
    AnchorTopics found = anchor_topics(kAllFolds, unrefined);
    Matrix counts = scale_rows(std::move(found.start.memberships), totals_.all().tokens, workers_);
    Ceilings(corpus_, kAllFolds, totals_.all(), found.start, tuning_).move_excess(counts);
    Model model = model_of(std::move(counts), 0, found);
    model.topic_cooccurrence =
        anchor_cooccurrence(found.anchor_points, model.overall_shares(), workers_);
    set_prior(prior_from_moments(model.topic_cooccurrence, tuning_), model);
    return model;
  }

  Model anchor_model_after(const AnchorTopics& trial) {
    Model model = anchor_model();
    // These were decided for the refinement that lost, from the trial's spectrum.
    Plan plan = model.diagnostics.plan.value_or(trial.start.plan);
    plan.tries_background = trial.start.plan.tries_background;
    plan.wide_margin = trial.start.plan.wide_margin;
    model.diagnostics.plan = plan;
    return model;
  }

  // Also returns the perplexity of the test fold under the other folds' counts.
  std::pair<Model, double> refine(const AnchorTopics& found) {
    Refinement refinement = run_refinement(kAllFolds, found.start);
    workers_.report("checking", 0);
    const double perplexity =
        test_.score_topics(refinement.topics_without(test_.fold()), refinement.prior());
    const double smoothing = tuning_.final_smoothing_share * refinement.smoothing();
    Model model = model_of(refinement.take_counts(), smoothing, found);
    set_prior(refinement.prior(), model);
    const double strength = std::reduce(refinement.prior().begin(), refinement.prior().end());
    model.topic_cooccurrence =
        found.are_spread()
            ? blurred_cooccurrence(found.word_points, model.topics, model.overall_shares(),
                                   strength, workers_)
            : estimate_topic_cooccurrence(corpus_, totals_.all(), found.subspace.diagonal,
                                          model.topics, tuning_, workers_);
    model.diagnostics.refined = true;
    model.diagnostics.passes = refinement.epochs();
    model.diagnostics.converged = refinement.converged();
    return {std::move(model), perplexity};
  }

  // A perplexity of zero means that no trial was possible.
  void check_for_noise(Model& model, double held_out_perplexity) {
    model.diagnostics.held_out_perplexity = held_out_perplexity;
    model.diagnostics.unigram_perplexity = test_.word_frequency_perplexity();
    if (options_.topics == 1 || test_.beats_word_frequencies(held_out_perplexity)) return;
    const std::string reason =
        held_out_perplexity > 0
            ? "these topics predict held-out words no better than word frequencies alone"
            : "there are too few documents to test this many topics on held-out words";
    model.diagnostics.warnings.push_back(
        reason + ", so they may be noise; add documents or ask for fewer topics");
  }

  PassRunner& corpus_;
  FitOptions options_;
  const Tuning& tuning_;
  const Seeds& themes_;
  Workers& workers_;
  FoldTotals totals_;
  HeldOutFold test_;
  std::optional<Eigenpairs> trial_pairs_;  // For a solve on all the folds to start from.
};

}  // namespace

Model learn(PassRunner& corpus, const FitOptions& options, const Seeds& themes, Workers& workers) {
  Model model = Learner(corpus, options, themes, workers).learn();
  if (!model.diagnostics.converged) {
    model.diagnostics.warnings.emplace_back(
        "the topics were still changing at the last pass allowed");
  }
  return model;
}

}  // namespace killick
