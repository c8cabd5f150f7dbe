#include "learn/earlier_model.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "learn/plan.h"
#include "learn/spectral/themes.h"

namespace killick {
namespace {

// The expected word-topic counts that the topics were made from, as Totals explains.
Matrix counts_over(const Model& model, const std::vector<std::uint32_t>& columns) {
  const Totals& totals = model.totals;
  const auto seen = static_cast<double>(std::ranges::count(words_seen(model), true));
  Matrix counts = topics_over(model, columns);
  for (std::size_t w = 0; w < counts.rows(); ++w) {
    for (std::size_t j = 0; j < counts.columns(); ++j) {
      const double all = (totals.tokens * model.records[j].share) + (totals.smoothing * seen);
      counts(w, j) = static_cast<float>(std::max(0.0, (counts(w, j) * all) - totals.smoothing));
    }
  }
  return counts;
}

// P(topic | word). One more token, shared by the topics' sizes, places a new word.
Matrix memberships_in(Matrix counts, const Model& model) {
  for (std::size_t w = 0; w < counts.rows(); ++w) {
    const auto row = counts.row(w);
    const double sum = std::accumulate(row.begin(), row.end(), 1.0);
    for (std::size_t j = 0; j < row.size(); ++j) {
      row[j] = static_cast<float>((row[j] + model.records[j].share) / sum);
    }
  }
  return counts;
}

// A theme's largest share follows from the documents that hold its seeds. A theme that was above
// that share stays as far above it as it was.
double largest_share_after(const Topic& theme, const std::vector<std::size_t>& seeds,
                           const Totals& earlier, const WordTotals& added, const Tuning& tuning) {
  const double before = sum_over(theme.seeds, earlier.document_frequencies);
  const double after = before + sum_over(seeds, added.document_frequencies);
  const double above = theme.share / largest_share(before, earlier.documents, tuning);
  return std::max(above, 1.0) * largest_share(after, earlier.documents + added.documents, tuning);
}

}  // namespace

std::vector<bool> words_seen(const Model& model) {
  std::vector<bool> seen(model.word_count());
  for (std::size_t w = 0; w < seen.size(); ++w) seen[w] = model.knows(w);
  return seen;
}

Matrix topics_over(const Model& model, const std::vector<std::uint32_t>& columns) {
  Matrix topics(columns.size(), model.topics.columns());
  for (std::size_t w = 0; w < columns.size() && columns[w] < model.word_count(); ++w) {
    std::ranges::copy(model.topics.row(columns[w]), topics.data(w));
  }
  return topics;
}

Matrix topics_for_any_word(const Model& model, const std::vector<std::uint32_t>& columns) {
  Matrix topics = topics_over(model, columns);
  for (std::size_t w = 0; w < columns.size(); ++w) {
    if (!emitted(topics.row(w))) std::ranges::fill(topics.row(w), 1e-12F);
  }
  return topics;
}

std::vector<double> earlier_tokens(const Model& model, const std::vector<std::uint32_t>& columns) {
  const Matrix counts = counts_over(model, columns);
  std::vector<double> tokens(counts.rows());
  for (std::size_t w = 0; w < tokens.size(); ++w) {
    tokens[w] = std::reduce(counts.row(w).begin(), counts.row(w).end(), 0.0);
  }
  return tokens;
}

Start start_from_model(const Model& model, const std::vector<std::uint32_t>& columns,
                       const WordTotals& added, double weight, const Tuning& tuning) {
  const std::size_t k = model.topic_count();
  Start start;
  start.largest_shares.assign(k, 1);
  start.seeds.resize(k);
  std::size_t themes = 0;
  for (std::size_t j = 0; j < k; ++j) {
    const Topic& topic = model.records[j];
    if (topic.seeds.empty()) continue;
    start.seeds[j] = seeds_among(topic.seeds, columns);
    start.largest_shares[j] =
        largest_share_after(topic, start.seeds[j], model.totals, added, tuning);
    if (!start.seeds[j].empty()) ++themes;
  }
  start.plan = plan_for_update(k, themes);

  EarlierDocuments earlier{.counts = counts_over(model, columns),
                           .prior = model.prior(),
                           .smoothing = model.totals.smoothing / tuning.final_smoothing_share};
  if (earlier.smoothing <= 0) earlier.smoothing = tuning.first_smoothing;  // It was not refined.
  start.memberships = memberships_in(earlier.counts, model);
  for (std::size_t w = 0; weight < 1 && w < earlier.counts.rows(); ++w) {
    for (float& count : earlier.counts.row(w)) count *= static_cast<float>(weight);
  }
  start.earlier = std::move(earlier);
  return start;
}

}  // namespace killick
