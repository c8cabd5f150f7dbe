// Document completion: a coin sends each token to a seen or a hidden half, proportions are inferred
// from the seen half, and the hidden half is scored by Σ y_w log (A θ)_w.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "infer/document_solver.h"

namespace killick {

struct Completion {
  double log_likelihood = 0;
  double hidden_tokens = 0;
  double unknown_tokens = 0;  // In the whole document. No topic emits them, so they are not scored.
};

/// Serves one thread.
class Completer {
 public:
  Completer(const Matrix& topics, std::span<const float> prior, Sweeps sweeps);

  /// The seed fixes the coins.
  Completion complete(const kernels::Document& document, std::uint64_t seed);

 private:
  const Matrix& topics_;
  DocumentSolver solver_;
  DocumentBuffer seen_;
  DocumentBuffer hidden_;
  std::vector<double> proportions_;
  Matrix padded_proportions_;
};

}  // namespace killick
