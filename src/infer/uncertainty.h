// Standard errors of one document's proportions, if its n words are independent draws from Ax.
//
// The Fisher information of one word is Q = Σ_w A_w A_wᵀ / (Ax)_w. Since Qx = 1, the covariance of
// the maximum likelihood estimate within the simplex is (Q⁻¹ − xxᵀ/Σx) / n for large n. At x_j = 0
// it would call a topic surely absent, so Q is taken with each share raised to half a token's.
//
// Q takes time in proportion to V k². With many topics, its numerators come from their sketch
// (sketch.h), for sixteen documents side by side, while (Ax)_w stays exact. The sketch is used only
// if it gives an even mixture the standard errors that the topics themselves do.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "infer/cholesky.h"
#include "infer/sketch.h"
#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// No share can vary more than this. It is the standard error where the words say nothing.
constexpr double kLargestStandardError = 0.5;

/// Empty if there is no sketch, or none that is close enough.
std::optional<Sketch> sketch_for_standard_errors(const Matrix& topics, Workers& workers);

/// Serves one thread. A document's result does not depend on those beside it.
class StandardErrors {
 public:
  static constexpr std::size_t kMostAtOnce = kernels::kInverseLanes;

  struct Document {
    std::span<const double> proportions;
    double tokens;
    std::span<double> out;
  };

  /// The sketch may be null. `poll` is called many times a second.
  StandardErrors(const Matrix& topics, const Sketch* sketch, std::function<void()> poll);

  /// Takes up to kMostAtOnce.
  void find(std::span<const Document> documents);

 private:
  void find_chances(std::span<const Document> documents);
  void sum_information(std::size_t lane);
  void invert_information(const Document& document);

  const Matrix& topics_;
  const Sketch* sketch_;
  std::function<void()> poll_;
  Matrix chances_;  // (Ax)_w, with a column for each document.
  Matrix sums_;
  Table<double> information_;
  Cholesky cholesky_;
};

}  // namespace killick
