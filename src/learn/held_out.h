#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "learn/passes.h"

namespace killick {

struct HeldOutScore {
  double log_likelihood = 0;
  double tokens = 0;

  /// Zero if nothing was scored.
  [[nodiscard]] double perplexity() const {
    return tokens > 0 ? std::exp(-log_likelihood / tokens) : 0;
  }

  HeldOutScore& operator+=(const HeldOutScore& other) {
    log_likelihood += other.log_likelihood;
    tokens += other.tokens;
    return *this;
  }
};

/// Document completion on one fold, which the topics should not have learned from.
inline HeldOutScore held_out_score(PassRunner& corpus, std::size_t fold, Matrix topics,
                                   std::vector<float> prior) {
  PassResult result;
  corpus.run({.kind = PassKind::kCompletion,
              .folds = only_fold(fold),
              .state = std::move(topics),
              .units = {},
              .prior = std::move(prior)},
             result);
  return {.log_likelihood = result.sum(0), .tokens = result.sum(1)};
}

}  // namespace killick
