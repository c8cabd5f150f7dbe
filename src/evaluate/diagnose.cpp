#include "killick/diagnose.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "evaluate/kappa.h"
#include "infer/intervals.h"
#include "infer/uncertainty.h"
#include "killick/error.h"
#include "model/columns.h"

namespace killick {
namespace {

void check_is_fraction(std::string_view option, double value) {
  const bool in_range = value > 0 && value < 1;
  if (!in_range) throw invalid_option(option, "above 0 and below 1");
}

// With x_i = 1, Ax is topic i less the combination −x of the others that is nearest to it.
std::vector<Confusion> confusions_of(std::span<const double> witness, std::size_t topic) {
  // More or lighter ones would not help a reader to choose a merge.
  constexpr std::size_t kMostShown = 3;
  constexpr double kLeastWeight = 0.02;
  std::vector<Confusion> found;
  for (std::size_t j = 0; j < witness.size() && witness[topic] > 0; ++j) {
    const double weight = -witness[j] / witness[topic];
    if (weight >= kLeastWeight) found.push_back({.topic = j, .weight = weight});
  }
  std::ranges::sort(found, {}, [](const Confusion& c) { return std::pair(-c.weight, c.topic); });
  found.resize(std::min(found.size(), kMostShown));
  return found;
}

// For one word of a document that is half this topic, as the Fisher information has it.
double word_variance(const Matrix& topics, std::size_t topic, Workers& workers) {
  constexpr double kLong = 1e9;  // So that no share is raised to half a token's.
  const std::size_t k = topics.columns();
  std::vector<double> shares(k, 0.5 / static_cast<double>(k));
  shares[topic] += 0.5;
  std::vector<double> errors(k);
  const StandardErrors::Document document{.proportions = shares, .tokens = kLong, .out = errors};
  StandardErrors(topics, nullptr, [&] { workers.poll(); }).find({&document, 1});
  return kLong * errors[topic] * errors[topic];
}

// The z that a standard normal stays within with this probability.
double normal_radius(double confidence) {
  constexpr double kBeyondAnyConfidence = 10;
  constexpr int kHalvingsToFullPrecision = 50;
  double low = 0;
  double high = kBeyondAnyConfidence;
  for (int halvings = 0; halvings < kHalvingsToFullPrecision; ++halvings) {
    const double middle = (low + high) / 2;
    if (std::erf(middle / std::numbers::sqrt2) < confidence) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace

Conditioning diagnose(const Model& model, const Inverse& inverse, const DiagnoseOptions& options,
                      Workers& workers) {
  check_is_fraction("accuracy", options.accuracy);
  check_is_fraction("confidence", options.confidence);
  if (options.topics_per_document < 1) {
    throw Error(ErrorCode::kInvalidOption, "a document needs at least one topic",
                "topics_per_document");
  }
  const std::size_t k = model.topic_count();
  const FirstColumns visible(model.topics, k);
  inverse.check(visible.matrix());
  workers.report("bounding kappa", 0);
  const Geometry geometry(visible.matrix(), workers);
  Conditioning result;
  result.restricted_kappa =
      kappa_bound(geometry, inverse.witnesses, options.topics_per_document, workers);
  result.kappa =
      std::max(result.restricted_kappa, kappa_bound(geometry, inverse.witnesses, k, workers));
  const double room = options.accuracy - inverse.delta;
  const double radius = normal_radius(options.confidence) / options.accuracy;
  for (std::size_t i = 0; i < k; ++i) {
    result.confusions.push_back(confusions_of(inverse.witnesses.row(i), i));
    const double needed =
        hoeffding_factor(k, options.confidence) * std::pow(inverse.upper[i] / room, 2);
    result.guaranteed_words.push_back(room > 0 ? std::ceil(k == 1 ? 1 : needed)
                                               : std::numeric_limits<double>::infinity());
  }
  const std::size_t worst = std::ranges::max_element(inverse.lower) - inverse.lower.begin();
  const double variance = word_variance(visible.matrix(), worst, workers);
  // Past this, single precision no longer resolves the Fisher information.
  constexpr double kLargestVariance = 1e4;
  result.typical_words = variance < kLargestVariance
                             ? std::max(1.0, std::ceil(radius * radius * variance))
                             : result.guaranteed_words[worst];
  return result;
}

}  // namespace killick
