#include "learn/learner.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "kernels/dense.h"
#include "learn/anchor_topics.h"
#include "learn/held_out.h"
#include "learn/recovery.h"
#include "learn/refinement.h"
#include "learn/topic_cooccurrence.h"

namespace killick {
namespace {

constexpr std::size_t kTestFold = 0;
constexpr FoldSet kTrainingFolds = kAllFolds & ~only_fold(kTestFold);
// With fewer documents, a fold is too dear to hold out and too small to judge by.
constexpr double kDocumentsToHoldOut = 400;
constexpr double kEnoughHiddenTokens = 20'000;

// How much worse the anchor topics must predict for the refined ones to be kept.
constexpr double kMargin = 1.01;
constexpr double kMarginWithClearGap = 1.03;
// Topics that gain less than this over word frequencies are noise.
constexpr double kLeastGain = 0.995;

// Expected counts already spread each token over topics, so they need less than a sampler's β.
constexpr double kFinalSmoothingShare = 0.25;

// A topic may drift from its anchor. It then takes the word that is most surely its own.
void replace_lost_anchors(const Matrix& counts, const std::vector<double>& tokens,
                          std::vector<std::size_t>& anchors) {
  constexpr double kDoubt = 20;  // Tokens that are assumed to belong elsewhere.
  const std::size_t k = anchors.size();
  std::vector<bool> taken(tokens.size());
  for (const auto anchor : anchors) taken[anchor] = true;
  std::vector<std::size_t> best = anchors;
  const auto sureness = [&](std::size_t w, std::size_t j) {
    return counts(w, j) / (tokens[w] + kDoubt);
  };
  for (std::size_t w = 0; w < tokens.size(); ++w) {
    const std::size_t owner = std::max_element(counts.data(w), counts.data(w) + k) - counts.data(w);
    if (!taken[w] && sureness(w, owner) > sureness(best[owner], owner)) best[owner] = w;
  }
  for (std::size_t j = 0; j < k; ++j) {
    if (counts(anchors[j], j) < tokens[anchors[j]] / 2) anchors[j] = best[j];
  }
}

class Learner {
 public:
  Learner(PassRunner& corpus, const FitOptions& options, Workers& workers)
      : corpus_(corpus), options_(options), workers_(workers), totals_(corpus) {}

  Model unrefined() {
    Model model = anchor_model();
    // The check needs a second solve, which a spectrum far from flat makes needless.
    const auto& values = model.diagnostics.eigenvalues;
    if (values.size() > 1 && values[1] < 3 * model.diagnostics.next_eigenvalue) {
      if (auto trial = try_without_test_fold()) {
        record_scores(model,
                      score_anchors(std::move(trial->memberships), model.prior, kFirstSmoothing),
                      score_unigram(kTestFold, kFirstSmoothing));
      }
    }
    return model;
  }

  Model refined() {
    std::optional<AnchorTopics> trial;
    if (totals_.all().documents >= kDocumentsToHoldOut) trial = try_without_test_fold();
    const bool held_out = trial.has_value();
    AnchorTopics start = held_out ? std::move(*trial) : anchor_topics(kAllFolds);

    Refinement refinement(corpus_, totals_, start.memberships, workers_);
    const auto summary = refinement.run(options_);
    workers_.report("checking", 0);
    const auto score_refined = [&](std::size_t fold) {
      return held_out_score(corpus_, fold, refinement.topics_without(fold), refinement.prior());
    };
    const double smoothing = refinement.smoothing();
    HeldOutScore score = score_refined(kTestFold);
    HeldOutScore unigram = score_unigram(kTestFold, smoothing);
    if (held_out) {
      const auto anchors =
          score_anchors(std::move(start.memberships), refinement.prior(), smoothing);
      const double margin = start.subspace.has_clear_gap() ? kMarginWithClearGap : kMargin;
      if (anchors.perplexity() < margin * score.perplexity()) {
        refinement.release();
        Model model = anchor_model();
        record_scores(model, anchors, unigram);
        return model;
      }
    }
    for (std::size_t fold = kTestFold + 1; fold < kFolds && score.tokens < kEnoughHiddenTokens;
         ++fold) {
      score += score_refined(fold);
      unigram += score_unigram(fold, smoothing);
    }

    Matrix counts = refinement.counts();
    refinement.release();
    replace_lost_anchors(counts, totals_.all().tokens, start.anchors);
    Model model = model_of(std::move(counts), kFinalSmoothingShare * smoothing, start);
    model.prior = refinement.prior();
    model.topic_cooccurrence = estimate_topic_cooccurrence(
        corpus_, totals_.all(), start.subspace.diagonal, model.topics, workers_);
    model.diagnostics.refined = true;
    model.diagnostics.passes = summary.passes;
    model.diagnostics.converged = summary.converged;
    record_scores(model, score, unigram);
    return model;
  }

 private:
  AnchorTopics anchor_topics(FoldSet folds) {
    return learn_anchor_topics(corpus_, folds, totals_.of(folds), options_, workers_);
  }

  std::optional<AnchorTopics> try_without_test_fold() {
    if (totals_.of(kTrainingFolds).documents == 0) return std::nullopt;
    try {
      return anchor_topics(kTrainingFolds);
    } catch (const TooManyTopics&) {
      return std::nullopt;  // All the documents may still give enough.
    }
  }

  Model model_of(Matrix counts, double smoothing, const AnchorTopics& start) {
    const WordTotals& all = totals_.all();
    Model model;
    model.shares = column_sums(counts);
    const double tokens = std::accumulate(model.shares.begin(), model.shares.end(), 0.0);
    for (double& share : model.shares) share /= tokens;
    model.topics = topics_from_counts(std::move(counts), smoothing, workers_);
    model.anchors.assign(start.anchors.begin(), start.anchors.end());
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
    const auto& tokens = totals_.all().tokens;
    Model model = model_of(scale_rows(std::move(start.memberships), tokens, workers_), 0, start);
    model.topic_cooccurrence = anchor_cooccurrence(start.anchor_points, model.shares);
    model.prior = prior_for_fixed_topics(corpus_, tokens, model.topics, model.shares);
    return model;
  }

  HeldOutScore score_anchors(Matrix memberships, const std::vector<float>& prior,
                             double smoothing) {
    Matrix counts = scale_rows(std::move(memberships), totals_.of(kTrainingFolds).tokens, workers_);
    return held_out_score(corpus_, kTestFold,
                          topics_from_counts(std::move(counts), smoothing, workers_), prior);
  }

  HeldOutScore score_unigram(std::size_t fold, double smoothing) {
    const auto tokens = totals_.of(kAllFolds & ~only_fold(fold)).tokens;
    Matrix counts(tokens.size(), 1);
    for (std::size_t w = 0; w < tokens.size(); ++w) counts(w, 0) = static_cast<float>(tokens[w]);
    const double of_all_topics = smoothing * static_cast<double>(options_.topics);
    return held_out_score(corpus_, fold,
                          topics_from_counts(std::move(counts), of_all_topics, workers_), {1});
  }

  static void record_scores(Model& model, const HeldOutScore& topics, const HeldOutScore& unigram) {
    Diagnostics& found = model.diagnostics;
    found.held_out_perplexity = topics.perplexity();
    found.unigram_perplexity = unigram.perplexity();
    if (model.topic_count() > 1 && topics.perplexity() > kLeastGain * unigram.perplexity()) {
      found.warnings.emplace_back(
          "these topics predict held-out words no better than word frequencies alone, so they may "
          "be noise; add documents or ask for fewer topics");
    }
  }

  PassRunner& corpus_;
  const FitOptions& options_;
  Workers& workers_;
  FoldTotals totals_;
};

}  // namespace

Model learn(PassRunner& corpus, const FitOptions& options, Workers& workers) {
  Learner learner(corpus, options, workers);
  Model model = options.refine ? learner.refined() : learner.unrefined();
  if (!model.diagnostics.converged) {
    model.diagnostics.warnings.emplace_back(
        "the topics were still changing at the last pass allowed");
  }
  return model;
}

}  // namespace killick
