// Collapsed Gibbs sampling with the topics fixed. Each token's topic is drawn again in turn from
//
//     P(z = j) ∝ A_wj (n_j + α_j),
//
// where n counts the document's other tokens. The answer is the posterior mean (n̄ + α) / Σ(n̄ + α),
// with n̄ the average of n over the sweeps that follow the burn-in. The part in n involves only the
// topics present, and the part in α is summed once for each word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/random.h"
#include "kernels/kernels.h"
#include "killick/infer.h"

namespace killick {

/// Serves one thread.
class GibbsSampler {
 public:
  static constexpr double kMaxTokens = 1e7;

  GibbsSampler(const Model& model, const InferOptions& options);

  /// The counts must be whole and add up to at most kMaxTokens. `poll` is called now and then, and
  /// may throw to cancel.
  void sample(const kernels::Document& document, const std::function<void()>& poll,
              std::span<double> out);

 private:
  void sweep(const kernels::Document& document, Random& random, bool first);
  std::uint32_t draw(const float* chances, double prior_mass, Random& random);

  const Matrix& topics_;
  std::vector<float> prior_;
  InferOptions options_;
  std::vector<std::uint32_t> assignments_;
  std::vector<double> prior_masses_;
  std::vector<double> counts_;
  std::vector<std::uint32_t> present_;
  std::vector<double> cumulative_;
};

}  // namespace killick
