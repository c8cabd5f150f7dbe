#include "infer/inverse_lanes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/dense.h"
#include "kernels/dispatch.h"
#include "kernels/sums.h"
#include "kernels/views.h"

namespace killick {
namespace {

using kernels::kInverseLanes;

// Over-relaxed ADMM converges for any factor below 2, and is usually fastest from 1.5 to 1.8.
constexpr float kRelaxation = 1.7F;
// Polishing has only a few steps, and less overshoot settles sooner.
constexpr float kPolishingRelaxation = 1.3F;
// The steps in a round. It ends with a review, which copies a row of B, and for δ = 0 a polish.
constexpr int kBiasedSteps = 8;
constexpr int kUnbiasedSteps = 16;
// Each includes a step that only finds the moments. A row that is only to be polished has to start
// from nothing if that fails, so it gets longer.
constexpr int kPolishingSteps = 4;
constexpr int kStepsToPolishAlone = 10;
// A larger ρ moves words to the box's sides sooner, and polishing takes out what they overshoot.
constexpr double kNormScaleIfPolished = 3;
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

InverseLanes::InverseLanes(const InverseProblem& problem, Task task, InverseRows& result)
    : problem_(problem),
      task_(task),
      result_(result),
      solving_steps_(std::min(problem.options.delta > 0 ? kBiasedSteps : kUnbiasedSteps,
                              task == Task::kPolish ? 0 : problem.options.max_iterations)),
      polishing_steps_(task == Task::kPolish ? kStepsToPolishAlone : kPolishingSteps),
      lanes_(kInverseLanes),
      state_(result.rows.columns(), kInverseLanes),
      feasible_(state_),
      duals_(result.rows.rows() + 1, kInverseLanes),
      moments_(duals_),
      largest_(1, kInverseLanes),
      norms_(largest_) {
  if (problem.options.delta > 0) polishing_steps_ = 0;
}

template <class Visit>
void InverseLanes::for_each_lane(Visit visit) {
  for (std::size_t slot = 0; slot < kInverseLanes; ++slot) {
    if (auto& lane = lanes_[slot]) visit(slot, *lane);
  }
}

std::size_t InverseLanes::busy() const {
  return std::ranges::count_if(lanes_, [](const auto& lane) { return lane.has_value(); });
}

void InverseLanes::start(std::size_t row) {
  const std::size_t slot =
      std::ranges::find_if(lanes_, [](const auto& lane) { return !lane; }) - lanes_.begin();
  Lane lane{
      .row = row, .lasso = Lasso(problem_.gram), .dual = std::vector<double>(result_.rows.rows())};
  if (task_ == Task::kPolish) {
    const auto entries = result_.rows.row(row);
    float largest = kLeastNorm;
    for (const float entry : entries) largest = std::max(largest, std::abs(entry));
    for (std::size_t w = 0; w < entries.size(); ++w) state_(w, slot) = entries[w] / largest;
    std::ranges::copy(result_.witnesses.row(row), lane.dual.begin());
  } else {
    clear(slot);
  }
  lanes_[slot].emplace(std::move(lane));
}

void InverseLanes::clear(std::size_t slot) {
  for (Matrix* table : {&state_, &moments_}) {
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

void InverseLanes::step_duals(bool polishing) {
  const std::size_t k = result_.rows.rows();
  if (problem_.options.delta > 0) {
    std::vector<double> moments(k);
    for_each_lane([&](std::size_t slot, Lane& lane) {
      for (std::size_t j = 0; j < k; ++j) moments[j] = moments_(j, slot);
      step_biased_dual(lane, moments);
    });
    return;
  }
  const Table<double>& inverse = problem_.gram_inverse;
  Workers alone(1);
  const Table<double> free = product(view(inverse), moments_.cast<double>(), alone);
  for_each_lane([&](std::size_t slot, Lane& lane) {
    const auto own = inverse.row(lane.row);
    lane.multiplier = ((polishing ? 0 : lane.scale) - free(lane.row, slot)) / own[lane.row];
    for (std::size_t j = 0; j < k; ++j) lane.dual[j] = free(j, slot) + (lane.multiplier * own[j]);
  });
}

void InverseLanes::pass_over_words(float relaxation, bool reviewed) {
  const std::size_t k = result_.rows.rows();
  const Sketch* sketch = problem_.sketch;
  std::fill(duals_.data(), duals_.data(k + 1), 0);
  for_each_lane([&](std::size_t slot, const Lane& lane) {
    for (std::size_t j = 0; j < k; ++j) duals_(j, slot) = static_cast<float>(lane.dual[j]);
    if (sketch == nullptr) return;
    duals_(k, slot) = static_cast<float>(
        std::transform_reduce(lane.dual.begin(), lane.dual.end(), sketch->floor().begin(), 0.0));
  });
  const kernels::WordRows no_values{.values = nullptr, .columns = k + 1, .stride = 0};
  kernels::active().inverse_step(
      {.words = state_.rows(),
       .mixtures = sketch == nullptr ? kernels::rows_of(*problem_.mixtures) : no_values,
       .sketch = sketch == nullptr ? kernels::SparseRows{} : sketch->rows(),
       .weights = problem_.weights.data(),
       .dual = duals_.data(),
       .relaxation = relaxation,
       .state = state_.data(),
       .feasible = reviewed ? feasible_.data() : nullptr,
       .moments = moments_.data(),
       .largest = largest_.data(),
       .norm = norms_.data()});
  for (std::size_t j = 0; j < k && sketch != nullptr; ++j) {
    for (std::size_t slot = 0; slot < kInverseLanes; ++slot) {
      moments_(j, slot) += sketch->floor()[j] * moments_(k, slot);
    }
  }
}

// The first step only measures the scale.
void InverseLanes::rescale(std::size_t slot, Lane& lane) {
  const double norm =
      starting_norm(lane.dual.size()) * (polishing_steps_ > 0 ? kNormScaleIfPolished : 1);
  lane.scale = norm / std::max(norms_(0, slot), kLeastNorm);
  lane.multiplier *= lane.scale;
  clear(slot);
}

void InverseLanes::review_witness(std::size_t slot, Lane& lane) {
  const double lower =
      dual_objective(lane.dual, lane.row, problem_.options.delta) / norms_(0, slot);
  if (lower > lane.lower && std::isfinite(lower)) {
    lane.lower = lower;
    std::ranges::copy(lane.dual, result_.witnesses.data(lane.row));
  }
}

void InverseLanes::review_row(std::size_t slot, Lane& lane) {
  const double upper = largest_(0, slot) / lane.multiplier;
  if (lane.tight && upper > 0 && upper < lane.upper) {
    lane.upper = upper;
    const auto factor = static_cast<float>(1 / lane.multiplier);
    float* best = result_.rows.data(lane.row);
    for (std::size_t w = 0; w < feasible_.rows(); ++w) best[w] = factor * feasible_(w, slot);
  }
}

void InverseLanes::release(bool ends_round) {
  const InverseOptions& options = problem_.options;
  for_each_lane([&](std::size_t slot, const Lane& lane) {
    const bool solved = lane.upper <= lane.lower * (1 + (kToleranceForSteps * options.tolerance));
    const bool spent = task_ == Task::kPolish || lane.iterations >= options.max_iterations;
    result_.solved[lane.row] = solved ? 1 : 0;
    if (solved || (spent && ends_round)) lanes_[slot].reset();
  });
}

void InverseLanes::solve(int step) {
  const bool is_last = step + 1 == solving_steps_;
  step_duals(false);
  pass_over_words(kRelaxation, is_last);
  for_each_lane([&](std::size_t slot, Lane& lane) {
    if (is_last) {
      review_witness(slot, lane);
      review_row(slot, lane);
    }
    if (++lane.iterations == 1) rescale(slot, lane);
  });
}

void InverseLanes::polish(int step) {
  if (step == 0) {
    unpolished_state_ = state_;
    unpolished_moments_ = moments_;
    std::transform(state_.data(), state_.data(state_.rows()), state_.data(),
                   [](float entry) { return std::min(std::max(entry, -1.0F), 1.0F); });
    pass_over_words(0, false);
    for_each_lane([&](std::size_t slot, Lane& lane) { review_witness(slot, lane); });
    return;
  }
  const bool is_last = step + 1 == polishing_steps_;
  const bool reviewed = is_last || task_ == Task::kPolish;
  step_duals(true);
  pass_over_words(kPolishingRelaxation, reviewed);
  if (reviewed) for_each_lane([&](std::size_t slot, Lane& lane) { review_row(slot, lane); });
  if (!is_last) return;
  std::swap(state_, unpolished_state_);
  std::swap(moments_, unpolished_moments_);
}

void InverseLanes::advance(int step) {
  if (step < solving_steps_) {
    solve(step);
  } else {
    polish(step - solving_steps_);
  }
  const bool ends_round = step + 1 == steps_in_round();
  if (ends_round || task_ == Task::kPolish) release(ends_round);
}

}  // namespace killick
