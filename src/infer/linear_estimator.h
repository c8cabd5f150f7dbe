// The thresholded linear inverse (Algorithm 1 of Arora et al., 2016): x = By/n, with the entries
// below a threshold set to zero.
//
// The theorem's threshold is τ = 2λ√(ln k / n) + δ with λ = |B|∞, and the paper's experiments use
// τ/4.5. The two least-squares inverses have a few huge entries, which say little about their
// noise. So their practical threshold for topic i is σ_i √(ln k / n), where σ_i² = Σ_w p_w B_iw² /
// k is what one word of an evenly mixed document adds to the variance.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "infer/geometry.h"
#include "killick/infer.h"

namespace killick {

/// Bᵀ for Method::kLinear or Method::kPseudoinverse. The topics must be independent.
Table<double> least_squares_inverse(const Geometry& geometry, Method method, Workers& workers);

class LinearEstimator {
 public:
  /// With the minimum-variance inverse.
  LinearEstimator(const Inverse& inverse, const InferOptions& options);

  /// With the inverse of Method::kLinear or kPseudoinverse. Throws Error for dependent topics.
  LinearEstimator(const Model& model, const InferOptions& options, Workers& workers);

  /// By for each document of a range.
  [[nodiscard]] Matrix apply(const Counts& counts, std::size_t begin, std::size_t end) const;

  /// The proportions, from one document's By.
  void estimate(std::span<const float> sums, double tokens, std::span<double> out) const;

 private:
  void keep_large_entries(double tokens, std::span<double> entries) const;

  InferOptions options_;
  Matrix matrix_;               // Bᵀ
  std::vector<double> slopes_;  // The threshold is slope · √(ln k / n) + offset.
  double offset_ = 0;
};

}  // namespace killick
