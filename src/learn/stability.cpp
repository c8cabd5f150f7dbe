#include "killick/stability.h"

#include <algorithm>
#include <ranges>

#include "killick/fit.h"
#include "killick/near_copies.h"
#include "killick/runners.h"
#include "learn/memory_demand.h"
#include "learn/pairing.h"
#include "learn/spectral/anchors.h"
#include "learn/subsample.h"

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

}  // namespace

Stability stability(const Model& model, const StoredCounts& counts, Workers& workers,
                    std::size_t resamples, const Storage& storage) {
  static_assert(kHalves.size() == Stability::kMaxResamples);
  if (resamples < 2 || resamples > kHalves.size()) {
    throw invalid_option("resamples", "from 2 to 14");
  }
  model.check_columns(counts.vocabulary_size());
  // How many of the fit's topics each one stands for, after merges.
  std::vector<std::size_t> parts(model.records.size(), 1);
  for (std::size_t j = 0; j < parts.size(); ++j) {
    parts[j] += std::ranges::count(std::views::values(model.merged_into), model.records[j].id);
  }
  FitOptions options = refit_options(model);
  options.topics = model.records.size() + model.merged_into.size();  // With any spare topic.
  options.check(model.word_count());

  const PreparedCorpus prepared =
      prepare(counts, workers, storage,
              memory_demand(options, model.word_count(), workers.size(), kExtraTables), {},
              merges_near_copies(model.text));
  const auto runner = make_runner(prepared, workers);
  const FoldTotals totals(*runner);
  const Matrix topics =
      select_rows(model.topics, {prepared.columns.begin(), prepared.columns.end()});
  const Seeds themes = themes_among(model, prepared.columns);
  const auto refits = static_cast<double>(resamples);
  Stability result{.returned = std::vector<double>(model.topic_count()),
                   .similarity = std::vector<double>(model.topic_count())};
  for (std::size_t r = 0; r < resamples; ++r) {
    const Workers::Stage stage(workers, "refitting", static_cast<double>(r) / refits);
    const Matrix others =
        Subsample(*runner, totals, kHalves[r], options, workers).fit(options, themes).counts;
    const auto alike =
        pair_topics(topics, parts, others, totals.all().tokens, options.tuning, workers).similarity;
    for (std::size_t j = 0; j < model.topic_count(); ++j) {
      result.similarity[j] += alike[j] / refits;
      if (alike[j] >= Stability::kSameTopic) ++result.returned[j];
    }
  }
  for (double& times : result.returned) times /= refits;
  return result;
}

}  // namespace killick
