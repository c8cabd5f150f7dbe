#include "killick/fit.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <string>
#include <utility>

#include "killick/error.h"
#include "killick/names.h"
#include "killick/near_copies.h"
#include "killick/runners.h"
#include "learn/drift.h"
#include "learn/learner.h"
#include "learn/memory_demand.h"
#include "learn/parents/grouping.h"
#include "learn/spare_topic.h"
#include "learn/whole_documents.h"
#include "passes/checkpoints.h"

namespace killick {
namespace {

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

Model fit_stored(const StoredCounts& counts, const std::vector<std::string>& vocabulary,
                 bool merge_near_copies, const FitOptions& options, Workers& workers) {
  options.check(counts.vocabulary_size());
  const PreparedCorpus prepared = prepare(
      counts, workers, options.storage,
      memory_demand(options, counts.vocabulary_size(), workers.size()), {}, merge_near_copies);
  const auto runner = make_runner(prepared, workers);
  return fit_prepared(*runner, prepared, vocabulary, options, workers);
}

}  // namespace

std::vector<std::string> drift_warnings(const Model& model) {
  std::vector<std::string> warnings;
  const std::vector<Topic> themes = model.themes();
  if (themes.empty()) return warnings;
  const auto top = model.top_words(model.options.tuning.theme_leading_words);
  for (const Topic& theme : themes) {
    const auto& leading = top[model.position_of(theme.id)];
    if (std::ranges::find_first_of(leading, theme.seeds) != leading.end()) continue;
    warnings.push_back("the theme " + theme.name +
                       " is led by other words than its seeds; read it before you rely on it");
  }
  return warnings;
}

Model fit_prepared(PassRunner& runner, const Preparation& preparation,
                   const std::vector<std::string>& vocabulary, const FitOptions& options,
                   Workers& workers) {
  std::vector<std::string> warnings;
  const Seeds themes = find_seeds(options.themes, vocabulary, preparation.columns, warnings);
  Checkpoints resumable(runner, preparation.identity, options, workers);
  Model model = learn(resumable, options, themes, workers);
  arrange(model, preparation.columns, preparation.all_columns);
  model.options = options.saved_part();
  model.vocabulary = vocabulary;
  model.name_topics();
  model.measure_theorem_constants(workers);
  std::ranges::copy(drift_warnings(model), std::back_inserter(warnings));
  if (model.topic_count() > options.topics) {
    const auto is_free = [](const Topic& topic) { return topic.seeds.empty(); };
    drop_as_spare(std::ranges::find_if(model.records, is_free)->id, model);
  }
  group_topics(model, runner, preparation.columns, options, workers);
  model.name_topics();
  resumable.clear();
  Diagnostics& found = model.diagnostics;
  count_documents(preparation, found);
  found.warnings.insert(found.warnings.begin(), warnings.begin(), warnings.end());
  return model;
}

Model fit(const StoredCounts& counts, const FitOptions& options, Workers& workers) {
  return fit_stored(counts, {}, /*merge_near_copies=*/false, options, workers);
}

Model fit(const StoredCorpus& corpus, const FitOptions& options, Workers& workers) {
  if (!corpus.vocabulary.empty() && corpus.vocabulary.size() != corpus.counts.vocabulary_size()) {
    throw Error("the vocabulary has " + std::to_string(corpus.vocabulary.size()) +
                " words, but there are " + std::to_string(corpus.counts.vocabulary_size()) +
                " columns");
  }
  const bool merge = merges_near_copies(corpus.analyzer);
  Model model = fit_stored(corpus.learning_counts(), corpus.vocabulary, merge, options, workers);
  model.text = corpus.analyzer;
  if (corpus.passages) {
    const PreparedCorpus whole =
        prepare(corpus.counts, workers, options.storage,
                memory_demand(options, corpus.counts.vocabulary_size(), workers.size()), {}, merge);
    suit_whole_documents(*make_runner(whole, workers), whole, model);
  } else {
    model.text.passages = {};
  }
  calibrate(model, corpus, workers);
  name_by_phrases(model, corpus.phrases, workers);
  return model;
}

FitOptions refit_options(const Model& model) {
  FitOptions options = model.options;
  for (const Topic& topic : model.themes()) {
    Theme& theme = options.themes.emplace_back();
    theme.name = topic.name;
    for (const std::size_t row : topic.seeds) theme.words.push_back(model.word(row));
  }
  return options;
}

}  // namespace killick
