#include "killick/fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "corpus/preparation.h"
#include "kernels/dense.h"
#include "killick/error.h"
#include "learn/learner.h"
#include "learn/shard_runner.h"

namespace killick {
namespace {

constexpr double kMaxTopicEntries = 2e9;

void check_request(const Counts& counts, const FitOptions& options) {
  if (options.topics < 1 || options.topics > Model::kMaxTopics) {
    throw Error("the number of topics must be from 1 to " + std::to_string(Model::kMaxTopics));
  }
  if (static_cast<double>(options.topics * counts.vocabulary_size()) > kMaxTopicEntries) {
    throw Error("topics times words is limited to 2e9; ask for fewer topics or drop columns");
  }
  const bool limits_valid = options.max_passes >= 1 && options.tolerance >= 0;
  if (!limits_valid) throw Error("refinement needs at least one pass and a tolerance of 0 or more");
}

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
  std::ranges::sort(order, {}, [&](std::size_t j) { return std::pair(-model.shares[j], j); });

  Matrix topics(all_columns, k);
  std::vector<double> frequencies(all_columns);
  for (std::size_t w = 0; w < columns.size(); ++w) {
    for (std::size_t j = 0; j < k; ++j) topics(columns[w], j) = model.topics(w, order[j]);
    frequencies[columns[w]] = model.totals.document_frequencies[w];
  }
  model.topics = std::move(topics);
  model.totals.document_frequencies = std::move(frequencies);

  const Table<double> joint = model.topic_cooccurrence;
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t j = 0; j < k; ++j) model.topic_cooccurrence(i, j) = joint(order[i], order[j]);
    model.anchors[i] = columns[model.anchors[i]];
    model.ids.push_back(static_cast<std::int64_t>(i));
  }
  reorder(model.anchors, order);
  reorder(model.prior, order);
  reorder(model.shares, order);
  reorder(model.diagnostics.anchor_separations, order);
}

void record_theorem_constants(Model& model) {
  constexpr double kLargestRatio = 1e15;  // JSON has no infinity.
  const auto ratio = [](double most, double least) {
    return most / std::max(least, most / kLargestRatio);
  };
  Diagnostics& diagnostics = model.diagnostics;
  diagnostics.least_anchor_probability = 1;
  for (std::size_t j = 0; j < model.topic_count(); ++j) {
    diagnostics.least_anchor_probability =
        std::min<double>(diagnostics.least_anchor_probability, model.topics(model.anchors[j], j));
  }
  auto singular = symmetric_eigen(model.topic_cooccurrence).values;
  for (double& value : singular) value = std::abs(value);
  diagnostics.cooccurrence_condition =
      ratio(std::ranges::max(singular), std::ranges::min(singular));
  diagnostics.imbalance = ratio(model.shares.front(), model.shares.back());
}

Model fit_unnamed(const Counts& counts, const FitOptions& options, Workers& workers) {
  check_request(counts, options);
  workers.report("preparing", 0);
  const PreparedCorpus prepared = prepare(counts, workers);
  ShardRunner runner(prepared.shard, workers);
  Model model = learn(runner, options, workers);
  arrange(model, prepared.columns, counts.vocabulary_size());
  record_theorem_constants(model);
  model.diagnostics.documents = counts.documents();
  model.diagnostics.copies = prepared.copies;
  model.diagnostics.too_short = prepared.too_short;
  return model;
}

}  // namespace

Model fit(const Counts& counts, const FitOptions& options, Workers& workers) {
  Model model = fit_unnamed(counts, options, workers);
  model.name_topics();
  return model;
}

Model fit(const TextCorpus& corpus, const FitOptions& options, Workers& workers) {
  if (corpus.vocabulary.size() != corpus.counts.vocabulary_size()) {
    throw Error("the vocabulary has " + std::to_string(corpus.vocabulary.size()) +
                " words, but there are " + std::to_string(corpus.counts.vocabulary_size()) +
                " columns");
  }
  Model model = fit_unnamed(corpus.counts, options, workers);
  model.vocabulary = corpus.vocabulary;
  model.text = corpus.settings;
  model.name_topics();
  return model;
}

}  // namespace killick
