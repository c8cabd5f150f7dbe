// Learns the Dirichlet priors, α on proportions and β on topics, from expected counts.
//
// For whole counts, Minka's fixed point is α_j ← Σ_d T(n_dj, α_j) / Σ_d E(n_d, Σα), with the
// "exposure" E(n, a) = ψ(n + a) − ψ(a) and the "tables" T(n, a) = a E(n, a). Put into T directly,
// expected counts look like many small occurrences and α grows without end. So T is evaluated at
// the count given that it is not zero, times the chance P of that: P · T(n / P, a). β is learned
// the same way, with words in place of topics and P = 1 − e^−n.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "killick/passes.h"
#include "killick/tuning.h"
#include "killick/workers.h"
#include "passes/checkpoints.h"

namespace killick {

/// E(n, a) for n ≥ 1, by the midpoint rule.
inline double exposure(double count, double prior) {
  return (1 / prior) + std::log((count + prior - 0.5) / (prior + 0.5));
}

class PriorEstimate {
 public:
  PriorEstimate() = default;
  /// Starts in proportion to the weights, with the strength as its sum.
  PriorEstimate(const std::vector<double>& weights, double strength, const Tuning& tuning);
  /// Starts from a prior that was learned elsewhere.
  PriorEstimate(const std::vector<float>& prior, const Tuning& tuning);

  [[nodiscard]] const std::vector<float>& prior() const { return prior_; }

  /// Takes one step, given an expectation pass with the present prior.
  void update(const ExpectationResult& result, const Tuning& tuning);

  void add_to(CheckpointState& saved) {
    saved.add(prior_);
    saved.add(recent_tables_);
    saved.add(&recent_exposure_);
  }

 private:
  std::vector<float> prior_;
  std::vector<double> recent_tables_;
  double recent_exposure_ = 0;
};

/// The Dirichlet prior with the row sums π and the trace of R: tr R − Σπ² = (1 − Σπ²) / (Σα + 1).
std::vector<float> prior_from_moments(const Table<double>& topic_cooccurrence,
                                      const Tuning& tuning);

/// One step for β, given the expected word-topic counts and their sums by topic.
double next_smoothing(const Matrix& counts, const std::vector<double>& topic_tokens,
                      double smoothing, const Tuning& tuning, Workers& workers);

}  // namespace killick
