#include "infer/familiarity.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace killick {
namespace {

// Agreement counts double, because it is all that speaks for the rare words of a small topic.
constexpr double kWeightOfAgreement = 2;
// That of a few words that plainly belong together. A long training document has shaped its topic
// in more ways than leaving it out can undo, so more would flatter it.
constexpr double kMostAgreement = 8;
// The part of a document that is taken to come from word frequencies, and not from its one topic.
constexpr double kBackground = 0.5;
// A product of so many lifts stays within a double.
constexpr std::size_t kWordsBetweenRescaling = 8;
// Keeps quotients finite, and products out of the slow subnormal range.
constexpr double kTiny = 1e-100;

double dot(const std::vector<double>& first, const auto* second) {
  return std::transform_reduce(first.begin(), first.end(), second, kTiny);
}

}  // namespace

FamiliarityScorer::FamiliarityScorer(const Model& model)
    : model_(model),
      shares_(model.overall_shares()),
      lifts_(shares_.size()),
      proportions_(shares_.size()),
      likelihoods_(shares_.size()) {}

Familiarity FamiliarityScorer::of_new(const Counts& counts, std::size_t row,
                                      double unknown_tokens) {
  return measure(counts, row, unknown_tokens, 0, 0);
}

Familiarity FamiliarityScorer::left_out(const Counts& counts, std::size_t row,
                                        double unknown_tokens, double min_documents) {
  // Learning passes over a document of one token, and counts each passage of one that it cuts.
  const double length = counts.length(row);
  double most_own = length >= 2 ? 1 : 0;
  if (model_.text.passages.used() && length >= Passages::kLongDocument) most_own = length;
  estimate_proportions(counts.words(row));
  return measure(counts, row, unknown_tokens, most_own, min_documents);
}

Familiarity FamiliarityScorer::measure(const Counts& counts, std::size_t row, double unknown_tokens,
                                       double most_own, double min_documents) {
  Familiarity found{.unknown = unknown_tokens};
  double frequency = 0;
  double agreement = 0;
  likelihoods_ = shares_;
  const auto words = counts.words(row);
  for (std::size_t i = 0, multiplied = 0; i < words.size(); ++i) {
    const double count = counts.counts(row)[i];
    const double documents = model_.totals.document_frequencies[words[i]];
    const double own = std::min(count, most_own);
    if (documents - own < min_documents || !model_.knows(words[i])) {
      found.unknown += count;
      continue;
    }
    found.known += count;
    frequency += count * std::log1p(documents - own);
    set_lifts(words[i]);
    if (own > 0) take_own_part_from_lifts(own / documents);
    for (std::size_t j = 0; j < lifts_.size(); ++j) {
      likelihoods_[j] *= kBackground + ((1 - kBackground) * lifts_[j]);
    }
    if (++multiplied % kWordsBetweenRescaling == 0) agreement += rescale_likelihoods();
  }
  if (found.known == 0) return found;
  agreement = std::clamp(agreement + rescale_likelihoods(), 0.0, kMostAgreement);
  const double weighed_unknown = found.unknown * found.unknown / found.tokens();
  // An answer of one word has no other to agree with, and is judged by its frequency alone.
  const double caution = found.tokens() > 1 ? 1 : 0;
  found.score =
      (frequency + (kWeightOfAgreement * agreement)) / (found.known + weighed_unknown + caution);
  return found;
}

void FamiliarityScorer::set_lifts(std::size_t word) {
  const float* chances = model_.topics.data(word);
  const double scale = 1 / dot(shares_, chances);
  for (std::size_t j = 0; j < lifts_.size(); ++j) lifts_[j] = scale * chances[j];
}

// One step of EM from the corpus's shares, which is enough to tell where the words went.
void FamiliarityScorer::estimate_proportions(std::span<const std::uint32_t> words) {
  std::ranges::fill(proportions_, 0);
  for (const auto word : words) {
    set_lifts(word);
    for (std::size_t j = 0; j < lifts_.size(); ++j) proportions_[j] += shares_[j] * lifts_[j];
  }
}

// The document holds this part of the word, which went to topic j in proportion to
// P(j | w) times the document's proportion of j.
void FamiliarityScorer::take_own_part_from_lifts(double part) {
  double total = kTiny;
  for (std::size_t j = 0; j < lifts_.size(); ++j) total += shares_[j] * lifts_[j] * proportions_[j];
  const double taken = part / total;
  for (std::size_t j = 0; j < lifts_.size(); ++j) {
    lifts_[j] *= std::max(0.0, 1 - (taken * proportions_[j]));
  }
  const double scale = 1 / dot(shares_, lifts_.data());
  for (double& lift : lifts_) lift *= scale;
}

// Makes them sum to 1, and returns the logarithm of their sum before.
double FamiliarityScorer::rescale_likelihoods() {
  const double sum = std::reduce(likelihoods_.begin(), likelihoods_.end());
  const double scale = 1 / sum;
  for (double& likelihood : likelihoods_) likelihood = std::max(kTiny, scale * likelihood);
  return std::log(sum);
}

}  // namespace killick
