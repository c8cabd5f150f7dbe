#include "killick/stability.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "kernels/dense.h"
#include "killick/fit.h"
#include "killick/near_copies.h"
#include "killick/runners.h"
#include "learn/memory_demand.h"
#include "learn/pairing.h"
#include "learn/spectral/anchors.h"
#include "learn/subsample.h"
#include "learn/topics_from_counts.h"

namespace killick {
namespace {

constexpr std::size_t kExtraTables = 3;  // For the model's topics and a refit's embedding.

// A merged theme's seeds stay together, and a theme whose words these documents lack is free.
Seeds themes_among(const Model& model, const std::vector<std::uint32_t>& columns) {
  Seeds themes;
  for (const Topic& theme : model.themes()) {
    std::vector<std::size_t> words = seeds_among(theme.seeds, columns);
    if (!words.empty()) themes.push_back(std::move(words));
  }
  return themes;
}

// The options of the fit, with any spare topic and those that were merged away.
FitOptions options_before_edits(const Model& model, const StoredCounts& counts) {
  model.check_columns(counts.vocabulary_size());
  FitOptions options = refit_options(model);
  options.topics = model.records.size() + model.merged_into.size();
  options.parents = 0;
  options.check(model.word_count());
  return options;
}

// How many of the fit's topics each one stands for, after merges.
std::vector<std::size_t> parts_of(const Model& model) {
  std::vector<std::size_t> parts(model.records.size(), 1);
  for (std::size_t j = 0; j < parts.size(); ++j) {
    parts[j] += std::ranges::count(std::views::values(model.merged_into), model.records[j].id);
  }
  return parts;
}

}  // namespace

class Refits::Halves {
 public:
  Halves(const Model& model, const StoredCounts& counts, Workers& workers, const Storage& storage)
      : model_(model),
        workers_(workers),
        options_(options_before_edits(model, counts)),
        prepared_(prepare(counts, workers, storage,
                          memory_demand(options_, model.word_count(), workers.size(), kExtraTables),
                          {}, merges_near_copies(model.text))),
        runner_(make_runner(prepared_, workers)),
        totals_(*runner_) {}

  Refit refit(FoldSet folds) {
    const Subsample::Fit fit = Subsample(*runner_, totals_, folds, options_, workers_)
                                   .fit(options_, themes_among(model_, prepared_.columns));
    Pairing pairing = pair_topics(
        select_rows(model_.topics, {prepared_.columns.begin(), prepared_.columns.end()}),
        parts_of(model_), fit.counts, totals_.all().tokens, options_.tuning, workers_);
    return {.model = with_partners(fit, pairing), .similarity = std::move(pairing.similarity)};
  }

 private:
  [[nodiscard]] Model with_partners(const Subsample::Fit& fit, const Pairing& pairing) const {
    const std::size_t k = model_.records.size();
    const std::vector<double> shares = model_.overall_shares();
    const double half_of_tokens = totals_.all().all_tokens() / 2;
    const double smoothing = smoothing_of(fit);
    Matrix counts(model_.word_count(), k);
    for (std::size_t w = 0; w < prepared_.columns.size(); ++w) {
      const std::size_t row = prepared_.columns[w];
      if (!model_.knows(row)) continue;
      for (std::size_t j = 0; j < k; ++j) {
        const auto& partners = pairing.partners[j];
        double count = partners.empty() ? half_of_tokens * shares[j] * model_.topics(row, j) : 0;
        for (const std::size_t partner : partners) count += fit.counts(w, partner);
        counts(row, j) = static_cast<float>(count + smoothing);
      }
    }
    Model refitted = model_;
    const std::vector<double> tokens = column_sums(counts);
    const auto visible = std::span(tokens).first(model_.topic_count());
    const double visible_tokens = std::reduce(visible.begin(), visible.end());
    for (std::size_t j = 0; j < k; ++j) refitted.records[j].share = tokens[j] / visible_tokens;
    refitted.topics = topics_from_counts(std::move(counts), 0, workers_);
    refitted.variational_topics = {};
    refitted.inverse.reset();
    return refitted;
  }

  [[nodiscard]] double smoothing_of(const Subsample::Fit& fit) const {
    const Tuning& tuning = options_.tuning;
    return tuning.final_smoothing_share *
           (fit.smoothing > 0 ? fit.smoothing : tuning.first_smoothing);
  }

  const Model& model_;
  Workers& workers_;
  FitOptions options_;
  PreparedCorpus prepared_;
  std::unique_ptr<PassRunner> runner_;
  FoldTotals totals_;
};

Refits::Refits(const Model& model, const StoredCounts& counts, Workers& workers,
               const Storage& storage)
    : halves_(std::make_unique<Halves>(model, counts, workers, storage)) {}

Refits::~Refits() = default;

Refit Refits::of_half(std::size_t number) {
  static_assert(kHalves.size() == Stability::kMaxResamples);
  if (number >= kHalves.size()) throw invalid_option("number", "below 14");
  return halves_->refit(kHalves[number]);
}

Stability stability(const Model& model, const StoredCounts& counts, Workers& workers,
                    std::size_t resamples, const Storage& storage) {
  if (resamples < 2 || resamples > Stability::kMaxResamples) {
    throw invalid_option("resamples", "from 2 to 14");
  }
  Refits refits(model, counts, workers, storage);
  const auto count = static_cast<double>(resamples);
  Stability result{.returned = std::vector<double>(model.topic_count()),
                   .similarity = std::vector<double>(model.topic_count())};
  for (std::size_t r = 0; r < resamples; ++r) {
    const Workers::Stage stage(workers, "refitting", static_cast<double>(r) / count);
    const std::vector<double> alike = refits.of_half(r).similarity;
    for (std::size_t j = 0; j < model.topic_count(); ++j) {
      result.similarity[j] += alike[j] / count;
      if (alike[j] >= Stability::kSameTopic) ++result.returned[j];
    }
  }
  for (double& times : result.returned) times /= count;
  return result;
}

}  // namespace killick
