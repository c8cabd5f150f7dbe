#include "learn/refine/prior.h"

#include <algorithm>
#include <numeric>

#include "kernels/dispatch.h"
#include "kernels/views.h"

namespace killick {

PriorEstimate::PriorEstimate(const std::vector<double>& weights, double strength,
                             const Tuning& tuning) {
  const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (const double weight : weights) {
    prior_.push_back(static_cast<float>(std::max(tuning.min_prior, strength * weight / all)));
  }
  // One table for each topic, on average, stands for the start.
  recent_exposure_ = static_cast<double>(prior_.size()) / strength;
  for (const float prior : prior_) recent_tables_.push_back(prior * recent_exposure_);
}

PriorEstimate::PriorEstimate(const std::vector<float>& prior, const Tuning& tuning)
    : PriorEstimate({prior.begin(), prior.end()}, std::reduce(prior.begin(), prior.end()), tuning) {
}

void PriorEstimate::update(const ExpectationResult& result, const Tuning& tuning) {
  if (result.exposure.steps == 0) return;
  recent_exposure_ = (tuning.prior_memory * recent_exposure_) + result.exposure.value();
  for (std::size_t j = 0; j < prior_.size(); ++j) {
    recent_tables_[j] = (tuning.prior_memory * recent_tables_[j]) + result.tables[j].value();
    prior_[j] =
        static_cast<float>(std::max(tuning.min_prior, recent_tables_[j] / recent_exposure_));
  }
}

std::vector<float> prior_from_moments(const Table<double>& topic_cooccurrence,
                                      const Tuning& tuning) {
  std::vector<double> shares;
  double trace = 0;
  for (std::size_t j = 0; j < topic_cooccurrence.rows(); ++j) {
    const auto row = topic_cooccurrence.row(j);
    shares.push_back(std::accumulate(row.begin(), row.end(), 0.0));
    trace += row[j];
  }
  const double chance = std::inner_product(shares.begin(), shares.end(), shares.begin(), 0.0);
  const double estimate = (1 - trace) / std::max(trace - chance, 1e-12);
  const double strength =
      std::max(tuning.min_prior_strength, std::min(estimate, tuning.max_prior_strength));
  std::vector<float> prior(shares.size());
  std::ranges::transform(shares, prior.begin(), [&](double share) {
    return static_cast<float>(std::max(tuning.min_prior, strength * share));
  });
  return prior;
}

double next_smoothing(const Matrix& counts, const std::vector<double>& topic_tokens,
                      double smoothing, const Tuning& tuning, Workers& workers) {
  constexpr std::size_t kGrain = 512;
  std::vector<double> tables((counts.rows() + kGrain - 1) / kGrain);
  workers.for_ranges(counts.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    tables[begin / kGrain] = kernels::active().word_tables(
        kernels::rows_of(counts, begin), end - begin, static_cast<float>(smoothing));
  });
  const auto words = static_cast<double>(counts.rows());
  double exposed = 0;
  for (const double tokens : topic_tokens) {
    exposed += words * exposure(std::max(tokens, 1.0), words * smoothing);
  }
  return std::max(tuning.min_smoothing,
                  std::accumulate(tables.begin(), tables.end(), 0.0) / exposed);
}

}  // namespace killick
