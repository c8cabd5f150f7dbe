#include "learn/learner.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>

#include "kernels/dense.h"
#include "learn/refine/ceilings.h"
#include "learn/refine/held_out.h"
#include "learn/refine/refinement.h"
#include "learn/spectral/anchor_topics.h"
#include "learn/spectral/anchors.h"
#include "learn/spectral/recovery.h"
#include "learn/spectral/topic_cooccurrence.h"

namespace killick {
namespace {

// With fewer documents, a fold is too dear to hold out and too small to judge by.
constexpr double kDocumentsToHoldOut = 400;

// How much worse the anchor topics must predict for the refined ones to be kept.
constexpr double kMargin = 1.01;
constexpr double kMarginWithClearGap = 1.03;

void set_prior(const std::vector<float>& prior, Model& model) {
  for (std::size_t j = 0; j < model.records.size(); ++j) model.records[j].prior = prior[j];
}

class Learner {
 public:
  Learner(PassRunner& corpus, FitOptions options, const Seeds& themes, Workers& workers)
      : corpus_(corpus),
        options_(std::move(options)),
        themes_(themes),
        workers_(workers),
        totals_(corpus),
        test_(corpus, totals_, workers) {}

  Model learn() {
    const bool none_free = themes_.size() == options_.topics && options_.topics < Model::kMaxTopics;
    if (none_free && leave_subjects_out(themes_, corpus_, totals_.all())) {
      ++options_.topics;
      try {
        Model model = options_.refine ? refined() : unrefined();
        model.diagnostics.warnings.emplace_back(
            "every topic is a theme, but the documents have other subjects too; those go to a "
            "dropped topic, so ask for more topics to see them");
        return model;
      } catch (const TooManyTopics&) {
        --options_.topics;  // The documents have no room for it.
      }
    }
    return options_.refine ? refined() : unrefined();
  }

 private:
  Model unrefined() {
    Model model = anchor_model();
    // The check needs a second solve, which a large corpus's steep spectrum makes needless.
    const Diagnostics& found = model.diagnostics;
    const bool flat = options_.topics > 1 && found.eigenvalues[1] < 3 * found.next_eigenvalue;
    if (flat || totals_.all().documents < kDocumentsToHoldOut) {
      const auto trial = try_without_test_fold();
      check_for_noise(model, trial ? score_trial(*trial, kFirstSmoothing) : 0);
    }
    return model;
  }

  Model refined() {
    const std::optional<AnchorTopics> trial = try_without_test_fold();
    const bool starts_from_trial = trial && totals_.all().documents >= kDocumentsToHoldOut;
    auto [model, perplexity] =
        starts_from_trial ? refine(*trial) : refine(anchor_topics(kAllFolds));
    if (!trial) {
      check_for_noise(model, 0);
      return std::move(model);
    }

    const double anchor_perplexity =
        score_trial(*trial, model.totals.smoothing / kFinalSmoothingShare);
    const double margin = trial->subspace.has_clear_gap() ? kMarginWithClearGap : kMargin;
    if (starts_from_trial && themes_.empty() && anchor_perplexity < margin * perplexity) {
      model = anchor_model();
    }

    // The test fold has swayed the refined topics through the other folds, enough to make noise
    // look like topics. Only topics that never saw that fold can show that there is more.
    if (options_.topics == 1 || test_.beats_word_frequencies(anchor_perplexity)) {
      check_for_noise(model, anchor_perplexity);
    } else {
      Refinement blind(corpus_, totals_, test_.other_folds(), *trial, options_, workers_);
      blind.run();
      check_for_noise(model, test_.score_topics(blind.topics_without(test_.fold()), blind.prior()));
    }
    return std::move(model);
  }

  AnchorTopics anchor_topics(FoldSet folds) {
    const WordTotals totals = totals_.of(folds);
    return anchor_topics_of(
        embed(corpus_, folds, totals, options_.topics, options_.folds_per_round, workers_), totals,
        themes_, options_.recovery, workers_);
  }

  std::optional<AnchorTopics> try_without_test_fold() {
    if (totals_.documents(test_.fold()) == totals_.all().documents) return std::nullopt;
    try {
      return anchor_topics(test_.other_folds());
    } catch (const TooManyTopics&) {
      return std::nullopt;  // All the documents may still give enough.
    }
  }

  double score_trial(const AnchorTopics& trial, double smoothing) {
    const auto tokens = column_sums(scale_rows(trial.memberships, totals_.all().tokens, workers_));
    const auto prior = prior_from_moments(anchor_cooccurrence(trial.anchor_points, tokens));
    return test_.score_memberships(trial.memberships, prior, smoothing);
  }

  Model model_of(Matrix counts, double smoothing, const AnchorTopics& start) {
    const WordTotals& all = totals_.all();
    Model model;
    const std::vector<double> topic_tokens = column_sums(counts);
    const double tokens = std::accumulate(topic_tokens.begin(), topic_tokens.end(), 0.0);
    const auto anchors = surviving_anchors(counts, all.tokens, start.anchors);
    for (std::size_t j = 0; j < topic_tokens.size(); ++j) {
      model.records.push_back(
          {.anchor = static_cast<std::int64_t>(anchors[j]), .share = topic_tokens[j] / tokens});
    }
    model.topics = topics_from_counts(std::move(counts), smoothing, workers_);
    for (std::size_t t = 0; t < themes_.size(); ++t) {
      const auto j = std::ranges::find(start.seeds, themes_[t]) - start.seeds.begin();
      model.records[j].name = options_.themes[t].name;
      model.records[j].seeds = themes_[t];
    }
    if (!themes_.empty()) {
      confine_seeds(start.seeds, model.topics);
      model.topics = topics_from_counts(std::move(model.topics), 0, workers_);
    }
    model.totals = {.documents = all.documents,
                    .tokens = tokens,
                    .smoothing = smoothing,
                    .document_frequencies = all.occurrences};
    model.diagnostics.eigenvalues = start.subspace.eigenvalues;
    model.diagnostics.next_eigenvalue = start.subspace.next_eigenvalue;
    model.diagnostics.anchor_separations = anchor_separations(start.anchor_points, workers_);
    model.diagnostics.converged = start.subspace.converged;
    return model;
  }

  Model anchor_model() {
    AnchorTopics start = anchor_topics(kAllFolds);
    Matrix counts = scale_rows(std::move(start.memberships), totals_.all().tokens, workers_);
    Ceilings(corpus_, kAllFolds, totals_.all(), start).move_excess(counts);
    Model model = model_of(std::move(counts), 0, start);
    model.topic_cooccurrence = anchor_cooccurrence(start.anchor_points, model.overall_shares());
    set_prior(prior_from_moments(model.topic_cooccurrence), model);
    return model;
  }

  // Also returns the perplexity of the test fold under the other folds' counts.
  std::pair<Model, double> refine(const AnchorTopics& start) {
    Refinement refinement(corpus_, totals_, kAllFolds, start, options_, workers_);
    const auto summary = refinement.run();
    workers_.report("checking", 0);
    const double perplexity =
        test_.score_topics(refinement.topics_without(test_.fold()), refinement.prior());
    Model model =
        model_of(refinement.take_counts(), kFinalSmoothingShare * refinement.smoothing(), start);
    set_prior(refinement.prior(), model);
    model.topic_cooccurrence = estimate_topic_cooccurrence(
        corpus_, totals_.all(), start.subspace.diagonal, model.topics, workers_);
    model.diagnostics.refined = true;
    model.diagnostics.passes = summary.passes;
    model.diagnostics.converged = summary.converged;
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
  const Seeds& themes_;
  Workers& workers_;
  FoldTotals totals_;
  HeldOutFold test_;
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
