#include "killick/passes.h"

#include <algorithm>

namespace killick {

std::vector<float> expectation_units(const std::vector<double>& tokens) {
  // A row adds up to its word's tokens, which leaves one bit to spare for rounding.
  constexpr double kStepsInARow = 0x1p30;
  std::vector<float> units;
  units.reserve(tokens.size());
  for (const double count : tokens) {
    units.push_back(static_cast<float>(kStepsInARow / std::max(count, 1.0)));
  }
  return units;
}

void shape_result(const TotalsRequest& /*request*/, std::size_t words, TotalsResult& result) {
  for (TotalsResult::Fold& fold : result.folds) {
    fold.tokens.resize(words);
    fold.self_pairs.resize(words);
    fold.repeats.resize(words);
    fold.document_frequencies.resize(words);
  }
}

void shape_result(const CooccurrenceRequest& request, std::size_t words,
                  CooccurrenceResult& result) {
  result.product.reshape(words, request.vectors.columns());
}

void shape_result(const ExpectationRequest& request, std::size_t words, ExpectationResult& result) {
  const std::size_t topics = request.topics.columns();
  result.counts.reshape(words, topics);
  result.topic_tokens.resize(topics);
  result.tables.resize(topics);
}

void shape_result(const CompletionRequest& /*request*/, std::size_t /*words*/,
                  CompletionResult& /*result*/) {}

}  // namespace killick
