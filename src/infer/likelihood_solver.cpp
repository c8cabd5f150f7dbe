#include "infer/likelihood_solver.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/dense.h"
#include "kernels/sums.h"

namespace killick {
namespace {

// Newton's step is found only to this part of the present gap, since the next step corrects it.
constexpr double kStepAccuracy = 0.01;
// Bounds the work on a step whose Hessian is nearly singular.
constexpr std::size_t kMostExchangesForTopic = 100;
// A word is lifted if its chance is under this part of the least that a maximum allows.
constexpr double kFarBelowMaximum = 0.25;
// A step may take this much of a word's chance, which keeps its logarithm finite.
constexpr double kLargestLoss = 0.9;
// Armijo's rule: a step must gain this part of what its slope promises.
constexpr double kSufficientGain = 0.01;
// After so many, a step is a trillionth of its first length.
constexpr int kMostHalvings = 40;

void normalise(std::vector<double>& point) {
  const double total = std::reduce(point.begin(), point.end());
  for (double& x : point) x /= total;
}

// The step d that maximises gᵀd − ½ dᵀHd with x + d on the simplex. Weight goes to the topic of
// steepest ascent, from whichever other gains most by it.
std::vector<double> exchange_pairs(const Table<double>& hessian, std::vector<double> gradient,
                                   const std::vector<double>& point, double tolerance) {
  const std::size_t size = point.size();
  std::vector<double> step(size);
  for (std::size_t exchange = 0; exchange < kMostExchangesForTopic * size; ++exchange) {
    const std::size_t to = std::ranges::max_element(gradient) - gradient.begin();
    std::size_t from = to;
    double best_gain = 0;
    double best_amount = 0;
    for (std::size_t j = 0; j < size; ++j) {
      const double rise = gradient[to] - gradient[j];
      const double held = point[j] + step[j];
      if (rise <= tolerance || held <= 0) continue;
      const double bend = hessian(to, to) + hessian(j, j) - (2 * hessian(to, j));
      const double amount = bend * held > rise ? rise / bend : held;
      if (const double gain = amount * (rise - (bend * amount / 2)); gain > best_gain) {
        best_gain = gain;
        best_amount = amount;
        from = j;
      }
    }
    if (from == to) break;
    step[to] += best_amount;
    step[from] = best_amount == point[from] + step[from] ? -point[from] : step[from] - best_amount;
    for (std::size_t j = 0; j < size; ++j) {
      gradient[j] -= best_amount * (hessian(to, j) - hessian(from, j));
    }
  }
  return step;
}

}  // namespace

LikelihoodSolver::LikelihoodSolver(const Model& model, const InferOptions& options)
    : model_(model), options_(options) {}

void LikelihoodSolver::load(const kernels::Document& document,
                            std::span<const double> proportions) {
  topics_.clear();
  point_.clear();
  for (std::size_t j = 0; j < proportions.size(); ++j) {
    if (options_.method == Method::kTliMle && proportions[j] == 0) continue;
    topics_.push_back(j);
    point_.push_back(proportions[j]);
  }
  const std::size_t size = topics_.size();
  rows_ = Table<double>(document.size + size, size);
  counts_.clear();
  for (std::size_t i = 0; i < document.size; ++i) {
    const auto row = rows_.row(counts_.size());
    const float* chances = model_.topics.data(document.words[i]);
    std::ranges::transform(topics_, row.begin(), [&](std::size_t j) { return chances[j]; });
    if (std::ranges::any_of(row, [](double chance) { return chance > 0; })) {
      counts_.push_back(document.counts[i]);
    }
  }
  tokens_ = std::reduce(counts_.begin(), counts_.end());
  penalties_.assign(size, 0);
  for (std::size_t j = 0; j < size && options_.method == Method::kMap; ++j) {
    const double excess = model_.records[j].prior - 1.0;
    penalties_[j] = std::max(-excess, 0.0);
    if (excess <= 0) continue;
    rows_(counts_.size(), j) = 1;
    counts_.push_back(excess);
  }
}

// At a maximum of the likelihood, no word's chance is below its frequency times its largest entry.
// Newton's method would only double a chance that starts far below that, so it is lifted at once.
void LikelihoodSolver::cover_words() {
  const double total = std::reduce(counts_.begin(), counts_.end());
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    const auto row = rows_.row(i);
    const auto best = std::ranges::max_element(row);
    const double frequency = counts_[i] / total;
    if (dot(row, point_) < kFarBelowMaximum * frequency * *best)
      point_[best - row.begin()] += frequency;
  }
  normalise(point_);
}

double LikelihoodSolver::measure_gap() {
  const std::size_t size = point_.size();
  chances_.resize(counts_.size());
  gradient_.resize(size);
  for (std::size_t j = 0; j < size; ++j)
    gradient_[j] = -penalties_[j] / (point_[j] + (1 / tokens_));
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    const auto row = rows_.row(i);
    chances_[i] = dot(row, point_);
    const double weight = counts_[i] / chances_[i];
    for (std::size_t j = 0; j < size; ++j) gradient_[j] += weight * row[j];
  }
  const double mean = dot(gradient_, point_);
  for (double& slope : gradient_) slope -= mean;
  return std::ranges::max(gradient_);
}

// That of the concave terms alone. The others lie above their tangents, so this is cautious.
Table<double> LikelihoodSolver::curvature(const std::vector<std::size_t>& free) const {
  Table<double> scaled(counts_.size(), free.size());
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    const double scale = std::sqrt(counts_[i]) / chances_[i];
    std::ranges::transform(free, scaled.data(i),
                           [&](std::size_t j) { return scale * rows_(i, j); });
  }
  Table<double> hessian(free.size(), free.size());
  add_upper_gram(view(scaled), hessian);
  symmetrise(hessian);
  return hessian;
}

std::vector<double> LikelihoodSolver::newton_step(double gap) const {
  std::vector<std::size_t> free;
  std::vector<double> gradient;
  std::vector<double> point;
  for (std::size_t j = 0; j < point_.size(); ++j) {
    if (point_[j] == 0 && gradient_[j] <= 0) continue;
    free.push_back(j);
    gradient.push_back(gradient_[j]);
    point.push_back(point_[j]);
  }
  const auto part = exchange_pairs(curvature(free), gradient, point, kStepAccuracy * gap);
  std::vector<double> step(point_.size());
  for (std::size_t i = 0; i < free.size(); ++i) step[free[i]] = part[i];
  return step;
}

// Armijo's rule, from the longest step that leaves each word a tenth of its chance.
bool LikelihoodSolver::advance(const std::vector<double>& step) {
  std::vector<double> rates(counts_.size());
  double length = 1;
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    rates[i] = dot(rows_.row(i), step) / chances_[i];
    if (length * rates[i] < -kLargestLoss) length = -kLargestLoss / rates[i];
  }
  // The gain is its linear part plus what bending adds, so a tiny one is not lost in rounding.
  const auto bending = [](double rate) { return std::log1p(rate) - rate; };
  const double slope = dot(gradient_, step);
  for (int halvings = 0; halvings < kMostHalvings && slope > 0; ++halvings, length /= 2) {
    double gain = length * slope;
    for (std::size_t i = 0; i < counts_.size(); ++i)
      gain += counts_[i] * bending(length * rates[i]);
    if (gain < kSufficientGain * length * slope) continue;
    for (std::size_t j = 0; j < point_.size(); ++j) {
      point_[j] = std::max(0.0, point_[j] + (length * step[j]));
    }
    normalise(point_);
    return true;
  }
  return false;
}

bool LikelihoodSolver::solve(const kernels::Document& document, std::span<double> proportions) {
  load(document, proportions);
  if (tokens_ == 0) return true;
  cover_words();
  const double enough = options_.tolerance * std::reduce(counts_.begin(), counts_.end());
  double gap = measure_gap();
  for (int iteration = 0; iteration < options_.max_iterations && gap > enough; ++iteration) {
    if (!advance(newton_step(gap))) break;
    gap = measure_gap();
  }
  for (std::size_t j = 0; j < topics_.size(); ++j) proportions[topics_[j]] = point_[j];
  return gap <= enough;
}

}  // namespace killick
