#include "infer/inverse_lanes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "kernels/dispatch.h"
#include "kernels/sums.h"
#include "kernels/views.h"

namespace killick {
namespace {

using kernels::kInverseLanes;

// Over-relaxed ADMM converges for any factor below 2, and is usually fastest from 1.5 to 1.8.
constexpr float kRelaxation = 1.7F;
// A review copies a row of B, so it is not worth doing at every step.
constexpr int kStepsBetweenReviews = 8;
// The part of the tolerance that the steps may use. The rest is left for the certificate's repair.
constexpr double kToleranceForSteps = 0.9;
// The part of the tolerance by which the dual constraint may be missed and still count as tight.
constexpr double kToleranceForTightness = 1e-3;
// Keeps the first step's scale finite.
constexpr float kLeastNorm = 1e-12F;

// ρ is set so that the first x has this ‖Ax‖₁. Three times more or less costs under half as many
// steps again, on real and random topics from k = 5 to 300.
double starting_norm(std::size_t k) { return 10 + (static_cast<double>(k) / 4); }

double dual_objective(const std::vector<double>& x, std::size_t row, double delta) {
  return x[row] - (delta * one_norm(x));
}

}  // namespace

InverseLanes::InverseLanes(const InverseProblem& problem, Inverse& result)
    : problem_(problem),
      result_(result),
      lanes_(kInverseLanes),
      state_(problem.mixtures.rows(), kInverseLanes),
      feasible_(state_),
      best_(state_),
      duals_(problem.mixtures.columns(), kInverseLanes),
      moments_(duals_),
      largest_(1, kInverseLanes),
      norms_(largest_) {}

std::size_t InverseLanes::busy() const {
  return std::ranges::count_if(lanes_, [](const auto& lane) { return lane.has_value(); });
}

void InverseLanes::start(std::size_t row) {
  *std::ranges::find_if(lanes_, [](const auto& lane) { return !lane; }) =
      Lane{.row = row,
           .lasso = Lasso(problem_.geometry.gram),
           .dual = std::vector<double>(duals_.rows())};
}

void InverseLanes::clear(std::size_t slot) {
  for (Matrix* table : {&state_, &duals_, &moments_}) {
    for (std::size_t i = 0; i < table->rows(); ++i) (*table)(i, slot) = 0;
  }
}

// x_i − δ‖x‖₁ rises with ν, in straight pieces. Early on the constraint can be slack, which would
// send ν to zero and lose the lasso's support, so ν falls only so far in one step.
void InverseLanes::step_biased_dual(Lane& lane, const std::vector<double>& moments) const {
  constexpr int kMostTrials = 40;
  constexpr double kLargestFall = 8;
  constexpr double kGrowthUntilBracketed = 4;
  const double delta = problem_.options.delta;
  const double least = lane.iterations == 0 ? 0 : lane.multiplier / kLargestFall;
  double below = 0;
  double above = std::numeric_limits<double>::infinity();
  std::vector<double> linear = moments;
  std::vector<double> normal(moments.size());
  double trial = lane.multiplier;
  lane.tight = false;
  for (int trials = 0; trials < kMostTrials && above > least; ++trials) {
    linear[lane.row] = moments[lane.row] + trial;
    if (lane.lasso.solve(linear, trial * delta)) {
      lane.multiplier = trial;
      lane.dual = lane.lasso.solution();
      const double shortfall = lane.scale - dual_objective(lane.dual, lane.row, delta);
      lane.tight =
          std::abs(shortfall) <= kToleranceForTightness * problem_.options.tolerance * lane.scale;
      if (lane.tight) return;
      if (shortfall > 0) {
        below = trial;
      } else {
        above = trial;
      }
      std::ranges::transform(lane.dual, normal.begin(),
                             [&](double x) { return -std::copysign(delta, x); });
      normal[lane.row] += 1;
      trial = std::max(least, trial + (shortfall / lane.lasso.inverse_form(normal)));
    } else {
      below = trial;  // With dependent topics, rounding in the moments outweighs a tiny penalty.
    }
    const bool bracketed = trial > below && trial < above;
    if (!bracketed) trial = std::isinf(above) ? kGrowthUntilBracketed * below : (below + above) / 2;
  }
}

void InverseLanes::step_dual(std::size_t slot, Lane& lane) {
  const std::size_t k = duals_.rows();
  std::vector<double> moments(k);
  for (std::size_t j = 0; j < k; ++j) moments[j] = moments_(j, slot);
  if (problem_.options.delta > 0) {
    step_biased_dual(lane, moments);
  } else {
    const Table<double>& inverse = problem_.geometry.gram_inverse;
    const auto own = inverse.row(lane.row);
    const double free = dot(own, moments);
    lane.multiplier = (lane.scale - free) / own[lane.row];
    moments[lane.row] += lane.multiplier;
    for (std::size_t j = 0; j < k; ++j) {
      lane.dual[j] = dot(moments, inverse.row(j));
    }
  }
  for (std::size_t j = 0; j < k; ++j) duals_(j, slot) = static_cast<float>(lane.dual[j]);
}

// The first step only measures the scale.
void InverseLanes::rescale(std::size_t slot, Lane& lane) {
  lane.scale = starting_norm(duals_.rows()) / std::max(norms_(0, slot), kLeastNorm);
  lane.multiplier *= lane.scale;
  clear(slot);
}

// Keeps the best bounds, and returns whether the row is finished.
bool InverseLanes::review(std::size_t slot, Lane& lane) {
  const InverseOptions& options = problem_.options;
  const double lower = dual_objective(lane.dual, lane.row, options.delta) / norms_(0, slot);
  if (lower > lane.lower && std::isfinite(lower)) {
    lane.lower = lower;
    std::ranges::copy(lane.dual, result_.witnesses.data(lane.row));
  }
  const double upper = largest_(0, slot) / lane.multiplier;
  if (lane.tight && upper > 0 && upper < lane.upper) {
    lane.upper = upper;
    const auto factor = static_cast<float>(1 / lane.multiplier);
    for (std::size_t w = 0; w < best_.rows(); ++w) best_(w, slot) = factor * feasible_(w, slot);
  }
  const bool solved = lane.upper <= lane.lower * (1 + (kToleranceForSteps * options.tolerance));
  if (!solved && lane.iterations < options.max_iterations) return false;
  for (std::size_t w = 0; w < best_.rows(); ++w) {
    result_.matrix(w, lane.row) = std::exchange(best_(w, slot), 0.0F);
  }
  return true;
}

void InverseLanes::advance() {
  const int steps = std::min(kStepsBetweenReviews, problem_.options.max_iterations);
  for (int step = 1; step <= steps; ++step) {
    for (std::size_t slot = 0; slot < kInverseLanes; ++slot) {
      if (auto& lane = lanes_[slot]) step_dual(slot, *lane);
    }
    kernels::active().inverse_step({.words = state_.rows(),
                                    .mixtures = kernels::rows_of(problem_.mixtures),
                                    .weights = problem_.weights.data(),
                                    .dual = duals_.data(),
                                    .relaxation = kRelaxation,
                                    .state = state_.data(),
                                    .feasible = step == steps ? feasible_.data() : nullptr,
                                    .moments = moments_.data(),
                                    .largest = largest_.data(),
                                    .norm = norms_.data()});
    for (std::size_t slot = 0; slot < kInverseLanes; ++slot) {
      auto& lane = lanes_[slot];
      if (!lane) continue;
      ++lane->iterations;
      if (step == steps && review(slot, *lane)) {
        lane.reset();
        clear(slot);
      } else if (lane->iterations == 1) {
        rescale(slot, *lane);
      }
    }
  }
}

}  // namespace killick
