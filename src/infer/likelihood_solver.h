// Newton's method for one document's proportions. Over the simplex, it maximises
//
//     F(x) = Σ_w y_w log (Ax)_w + Σ_j (α_j − 1) log(x_j + ε_j),
//
// which is the likelihood when α = 1. For α_j ≥ 1, ε_j = 0 and this is the Dirichlet posterior. For
// α_j < 1 that density has a pole wherever x_j = 0, so ε_j = 1/n caps it: a share is not resolved
// more finely than one token. F is then not concave, and the answer is a local maximum near the
// start.
//
// Each step maximises F's quadratic model over the topics that are present or would gain, by moving
// weight between pairs of them. The test for the end is the gap max_j ∇_j − xᵀ∇, which is zero
// exactly at a stationary point and, when F is concave, is at least what remains to be gained.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/kernels.h"
#include "killick/infer.h"

namespace killick {

/// Serves one thread. It maximises the posterior for Method::kMap, and the likelihood otherwise.
class LikelihoodSolver {
 public:
  LikelihoodSolver(const Model& model, const InferOptions& options);

  /// Improves the proportions in place, and returns whether they passed the test. For
  /// Method::kTliMle zeros stay zero, and the words that only those topics emit are ignored.
  bool solve(const kernels::Document& document, std::span<double> proportions);

 private:
  void load(const kernels::Document& document, std::span<const double> proportions);
  void cover_words();
  double measure_gap();
  [[nodiscard]] Table<double> curvature(const std::vector<std::size_t>& free) const;
  [[nodiscard]] std::vector<double> newton_step(double gap) const;
  bool advance(const std::vector<double>& step);

  const Model& model_;
  InferOptions options_;

  // The problem, over the topics that take part. A prior above 1 adds a word that only its topic
  // emits.
  std::vector<std::size_t> topics_;
  Table<double> rows_;
  std::vector<double> counts_;
  std::vector<double> penalties_;  // max(1 − α, 0)
  double tokens_ = 0;

  std::vector<double> point_;
  std::vector<double> chances_;   // Of each word, at the point.
  std::vector<double> gradient_;  // Less its mean under the point.
};

}  // namespace killick
