#include "killick/fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "corpus/preparation.h"
#include "killick/error.h"
#include "killick/recorded_options.h"
#include "learn/fitting.h"
#include "learn/learner.h"
#include "learn/refine/background.h"
#include "learn/refine/spare_topic.h"
#include "passes/checkpoints.h"
#include "passes/shard_runner.h"

namespace killick {
namespace {

constexpr double kMaxTopicEntries = 2e9;

template <class T>
void reorder(std::vector<T>& values, const std::vector<std::size_t>& order) {
  const std::vector<T> old = values;
  std::ranges::transform(order, values.begin(), [&](std::size_t i) { return old[i]; });
}

// Puts the largest topic first, and gives the words their input columns back.
void arrange(Model& model, const std::vector<std::uint32_t>& columns, std::size_t all_columns) {
  const std::size_t k = model.topic_count();
  std::vector<std::size_t> order(k);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t j) { return std::pair(-model.records[j].share, j); });

  Matrix topics(all_columns, k);
  std::vector<double> frequencies(all_columns);
  for (std::size_t w = 0; w < columns.size(); ++w) {
    for (std::size_t j = 0; j < k; ++j) topics(columns[w], j) = model.topics(w, order[j]);
    frequencies[columns[w]] = model.totals.document_frequencies[w];
  }
  model.topics = std::move(topics);
  model.totals.document_frequencies = std::move(frequencies);

  const Table<double> joint = model.topic_cooccurrence;
  reorder(model.records, order);
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t j = 0; j < k; ++j) model.topic_cooccurrence(i, j) = joint(order[i], order[j]);
    Topic& topic = model.records[i];
    topic.id = static_cast<std::int64_t>(i);
    topic.anchor = columns[topic.anchor];
    for (std::size_t& word : topic.seeds) word = columns[word];
  }
  reorder(model.diagnostics.anchor_separations, order);
}

void warn_of_drift(const Model& model, std::vector<std::string>& warnings) {
  constexpr std::size_t kLeadingWords = 25;
  const std::vector<Topic> themes = model.themes();
  if (themes.empty()) return;
  const auto top = model.top_words(kLeadingWords);
  for (const Topic& theme : themes) {
    const auto& leading = top[model.position_of(theme.id)];
    if (std::ranges::find_first_of(leading, theme.seeds) != leading.end()) continue;
    warnings.push_back("the theme " + theme.name +
                       " is led by other words than its seeds; read it before you rely on it");
  }
}

Model fit_stored(const StoredCounts& counts, const std::vector<std::string>& vocabulary,
                 const FitOptions& options, Workers& workers) {
  options.check(counts.vocabulary_size());
  const PreparedCorpus prepared =
      prepare(counts, workers, options.storage,
              memory_demand(options, counts.vocabulary_size(), workers.size()));
  ShardRunner runner(prepared.shard, workers);
  return fit_prepared(runner, prepared, vocabulary, options, workers);
}

}  // namespace

void FitOptions::check(std::size_t columns) const {
  if (topics < 1 || topics > Model::kMaxTopics) {
    throw Error("the number of topics must be from 1 to " + std::to_string(Model::kMaxTopics));
  }
  if (static_cast<double>(topics * columns) > kMaxTopicEntries) {
    throw Error("topics times words is limited to 2e9; ask for fewer topics or drop columns");
  }
  if (themes.size() > topics) {
    throw Error("the " + std::to_string(themes.size()) +
                " themes count among the topics; ask for at least as many");
  }
  if (folds_per_round != 1 && folds_per_round != 2 && folds_per_round != 4) {
    throw Error("folds_per_round must be 1, 2 or 4");
  }
  const bool limits_valid = max_passes >= 1 && tolerance >= 0;
  if (!limits_valid) throw Error("refinement needs at least one pass and a tolerance of 0 or more");
}

Demand memory_demand(const FitOptions& options, std::size_t columns, std::size_t threads,
                     std::size_t extra) {
  return [=](std::size_t words, std::size_t most_entries) {
    const auto number = [](std::size_t count) { return static_cast<double>(count); };
    const std::size_t background = options.topics <= kMostTopicsForBackground ? 1 : 0;
    const double row = number(Matrix::padded(options.topics + background) * sizeof(float));
    const double table = number(words) * row;
    const double block = number(words * options.folds_per_round) * 64;
    // The folds, their sum, the start, a request and its result; or two subspaces and a basis.
    const double refining = number((kFolds / options.folds_per_round) + 4 + background) * table;
    const double solving = (6 * table) + (13 * block);
    const double spares =
        std::min(number(threads - 1) * table, number(ShardRunner::kSpareTableBytes));
    // The ceilings and the head starts, and the start with those.
    const double steering = options.themes.empty() ? 0 : 3 * table;
    const double learning =
        std::max(refining + steering, solving) + spares + (number(extra) * table);
    const double saving = 4 * number(columns) * row;
    const double of_words = (number(words) * 600) + (number(columns) * 150);
    const double of_topics = 200 * std::pow(number(options.topics), 2);
    const double of_threads = number(threads) * ((1.25 * number(most_entries) * row) + 1e6);
    constexpr double kAllocatorsWaste = 1.05;
    return kAllocatorsWaste * (std::max(learning, saving) + of_words + of_topics + of_threads);
  };
}

Model fit_prepared(PassRunner& corpus, const Preparation& preparation,
                   const std::vector<std::string>& vocabulary, const FitOptions& options,
                   Workers& workers) {
  std::vector<std::string> warnings;
  const Seeds themes = find_seeds(options.themes, vocabulary, preparation.columns, warnings);
  Checkpoints runner(corpus, preparation.identity, options, workers);
  Model model = learn(runner, options, themes, workers);
  runner.clear();
  arrange(model, preparation.columns, preparation.all_columns);
  model.vocabulary = vocabulary;
  model.name_topics();
  model.measure_theorem_constants();
  warn_of_drift(model, warnings);
  if (model.topic_count() > options.topics) {
    const auto is_free = [](const Topic& topic) { return topic.seeds.empty(); };
    drop_as_spare(std::ranges::find_if(model.records, is_free)->id, model);
  }
  Diagnostics& found = model.diagnostics;
  found.documents = preparation.documents;
  found.copies = preparation.documents - preparation.counted;
  found.too_short = preparation.too_short;
  found.warnings.insert(found.warnings.begin(), warnings.begin(), warnings.end());
  record_options(options, model);
  return model;
}

Model fit(const StoredCounts& counts, const FitOptions& options, Workers& workers) {
  return fit_stored(counts, {}, options, workers);
}

Model fit(const StoredCorpus& corpus, const FitOptions& options, Workers& workers) {
  if (!corpus.vocabulary.empty() && corpus.vocabulary.size() != corpus.counts.vocabulary_size()) {
    throw Error("the vocabulary has " + std::to_string(corpus.vocabulary.size()) +
                " words, but there are " + std::to_string(corpus.counts.vocabulary_size()) +
                " columns");
  }
  Model model = fit_stored(corpus.counts, corpus.vocabulary, options, workers);
  model.text = corpus.settings;
  return model;
}

}  // namespace killick
