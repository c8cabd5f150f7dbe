#include "learn/whole_documents.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "base/digamma.h"
#include "learn/earlier_model.h"
#include "passes/word_totals.h"

namespace killick {
namespace {

// The prior has settled once its sum moves by less than this part in a pass.
constexpr double kSettled = 0.03;
constexpr int kMostPasses = 8;

double sum_of(const std::vector<float>& prior) {
  return std::accumulate(prior.begin(), prior.end(), 0.0);
}

// One step of EM. The sum stays within `most`, and each entry at `least` or more.
std::vector<float> next_prior(const std::vector<float>& prior, const ExpectationResult& result,
                              double documents, double least, double most) {
  constexpr int kRounds = 300;
  std::vector<double> next(prior.begin(), prior.end());
  std::vector<double> mean_logs(prior.size());
  double sum = sum_of(prior);
  for (std::size_t j = 0; j < next.size(); ++j) {
    const double surplus = (result.tables[j].value() / next[j]) - result.exposure.value();
    mean_logs[j] = digamma(next[j]) - digamma(sum) + (surplus / documents);
  }
  for (int round = 0; round < kRounds; ++round) {
    const double of_sum = digamma(sum);
    for (std::size_t j = 0; j < next.size(); ++j) {
      // Newton's step in log α, with 1 + 1/α for α ψ'(α), which it exceeds.
      const double step = (of_sum + mean_logs[j] - digamma(next[j])) / (1 + (1 / next[j]));
      next[j] *= std::exp(std::clamp(step, -1.0, 1.0));
    }
    const double scale = std::min(1.0, most / std::accumulate(next.begin(), next.end(), 0.0));
    for (double& entry : next) entry = std::max(least, scale * entry);
    sum = std::accumulate(next.begin(), next.end(), 0.0);
  }
  return {next.begin(), next.end()};
}

// `rows` has the model's row for each of the runner's words, as in earlier_model.h.
std::vector<float> prior_of_documents(const Model& model, PassRunner& documents,
                                      const std::vector<std::uint32_t>& rows) {
  const FoldTotals totals(documents);
  const auto most = static_cast<double>(std::max<std::size_t>(model.text.passages.words, 1));
  ExpectationRequest request{.topics = topics_for_any_word(model, rows),
                             .prior = model.prior(),
                             .units = expectation_units(totals.all().tokens)};
  for (int pass = 0; pass < kMostPasses; ++pass) {
    ExpectationResult result;
    documents.run(request, result);
    const double before = sum_of(request.prior);
    request.prior = next_prior(request.prior, result, totals.all().documents,
                               model.options.tuning.min_prior, most);
    if (std::abs(sum_of(request.prior) - before) < kSettled * before) break;
  }
  return request.prior;
}

void set_numbers(const Diagnostics& earlier, const Preparation& added, Diagnostics& diagnostics) {
  diagnostics.documents = earlier.documents;
  diagnostics.copies = earlier.copies;
  diagnostics.near_copies = earlier.near_copies;
  diagnostics.too_short = earlier.too_short;
  count_documents(added, diagnostics);
}

}  // namespace

void suit_whole_documents(PassRunner& documents, const Preparation& preparation, Model& model) {
  Diagnostics& found = model.diagnostics;
  found.passages = found.documents;
  found.passage_prior_strength = sum_of(model.prior());
  set_numbers({}, preparation, found);
  const auto prior = prior_of_documents(model, documents, preparation.columns);
  for (std::size_t j = 0; j < prior.size(); ++j) model.records[j].prior = prior[j];
}

Model as_for_passages(Model model) {
  for (Topic& topic : model.records) {
    topic.prior = static_cast<float>(std::max(
        model.options.tuning.min_prior, model.diagnostics.passage_prior_strength * topic.share));
  }
  return model;
}

void add_whole_documents(const Model& old, PassRunner& documents, const Preparation& preparation,
                         Model& grown) {
  set_numbers(old.diagnostics, preparation, grown.diagnostics);
  // The new words have other rows than columns, and are too few to matter here.
  std::vector<std::uint32_t> rows = preparation.columns;
  std::ranges::replace_if(
      rows, [&](std::uint32_t row) { return row >= old.word_count(); },
      std::numeric_limits<std::uint32_t>::max());
  const std::size_t k = old.records.size();
  for (std::size_t j = 0; j < k; ++j) grown.records[j].prior = old.records[j].prior;
  const auto prior = prior_of_documents(grown, documents, rows);
  const auto counted = static_cast<float>(grown.diagnostics.documents - grown.diagnostics.copies);
  const float weight = static_cast<float>(preparation.counted) / counted;
  for (std::size_t j = 0; j < prior.size(); ++j) {
    grown.records[j].prior =
        std::lerp(j < k ? old.records[j].prior : Model::kLeastPrior, prior[j], weight);
  }
}

void count_documents(const Preparation& preparation, Diagnostics& diagnostics) {
  diagnostics.documents += preparation.documents;
  diagnostics.copies += preparation.copies();
  diagnostics.near_copies += preparation.near_copies;
  diagnostics.too_short += preparation.too_short;
}

}  // namespace killick
