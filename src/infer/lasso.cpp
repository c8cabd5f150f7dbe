#include "infer/lasso.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "infer/geometry.h"
#include "kernels/sums.h"

namespace killick {
namespace {

// A smaller pivot may be nothing but rounding, so it gets the costlier test.
constexpr double kSafePivot = 1e-3;
// A rate along a ray, and a residual relative to the solution's size, that are only rounding.
constexpr double kRoundingOfRate = 1e-6;
constexpr double kRoundingOfResidual = 1e-14;

// Only rounding could make the support cycle so long, and then x is as good as it can be.
std::size_t most_changes(std::size_t topics) { return (20 * topics) + 100; }

}  // namespace

Lasso::Lasso(const Table<double>& gram) : gram_(&gram), solution_(gram.rows()) {}

void Lasso::forward(std::vector<double>& values) const {
  for (std::size_t i = 0; i < support_.size(); ++i) {
    const auto& row = support_[i].factor_row;
    values[i] -= dot(std::span(row).first(i), values);
    values[i] /= row.back();
  }
}

void Lasso::backward(std::vector<double>& values) const {
  for (std::size_t i = support_.size(); i-- > 0;) {
    const auto& row = support_[i].factor_row;
    values[i] /= row.back();
    const double value = values[i];
    for (std::size_t j = 0; j < i; ++j) values[j] -= value * row[j];
  }
}

double Lasso::inverse_form(std::span<const double> vector) const {
  std::vector<double> values(support_.size());
  std::ranges::transform(support_, values.begin(),
                         [&](const Member& m) { return vector[m.index]; });
  forward(values);
  return dot(values, values);
}

// The rows below are left with one entry past the diagonal, which rotations clear.
void Lasso::remove(std::size_t position) {
  solution_[support_[position].index] = 0;
  support_.erase(support_.begin() + static_cast<std::ptrdiff_t>(position));
  for (std::size_t i = position; i < support_.size(); ++i) {
    auto& pivot = support_[i].factor_row;
    const double length = std::sqrt((pivot[i] * pivot[i]) + (pivot[i + 1] * pivot[i + 1]));
    const double cosine = pivot[i] / length;
    const double sine = pivot[i + 1] / length;
    for (std::size_t below = i; below < support_.size(); ++below) {
      auto& row = support_[below].factor_row;
      const double left = row[i];
      row[i] = (cosine * left) + (sine * row[i + 1]);
      row[i + 1] = (cosine * row[i + 1]) - (sine * left);
    }
    pivot.pop_back();
  }
}

// Moves toward the minimum for the present signs, and returns false if an entry reached zero first.
bool Lasso::settle_on_support(std::span<const double> linear, double penalty) {
  std::vector<double> target(support_.size());
  std::ranges::transform(support_, target.begin(),
                         [&](const Member& m) { return linear[m.index] - (penalty * m.sign); });
  forward(target);
  backward(target);
  double step = 1;
  std::size_t blocking = support_.size();
  for (std::size_t i = 0; i < support_.size(); ++i) {
    const double now = solution_[support_[i].index];
    if (target[i] * support_[i].sign < 0 && now / (now - target[i]) < step) {
      step = now / (now - target[i]);
      blocking = i;
    }
  }
  for (std::size_t i = 0; i < support_.size(); ++i) {
    double& now = solution_[support_[i].index];
    now += step * (target[i] - now);
  }
  if (blocking == support_.size()) return true;
  remove(blocking);
  return false;
}

std::vector<double> Lasso::factor_row(std::size_t index) const {
  std::vector<double> row;
  row.reserve(support_.size() + 1);
  for (const Member& member : support_) row.push_back((*gram_)(index, member.index));
  forward(row);
  return row;
}

// Returns false, and adds nothing, if the column depends on the support.
bool Lasso::append(std::size_t index, double sign, std::vector<double>& row) {
  const double pivot = (*gram_)(index, index) - dot(row, row);
  if (pivot < kSafePivot) {
    // The pivot is nᵀGn for the n that cancels the column, and its rounding grows with n.
    std::vector<double> weights = row;
    backward(weights);
    if (pivot < kLeastEigenvalue / 2 * (1 + dot(weights, weights))) return false;
  }
  row.push_back(std::sqrt(pivot));
  support_.push_back({.index = index, .sign = sign, .factor_row = std::move(row)});
  return true;
}

// A column that depends on the support enters by pushing a member out, as in the simplex method.
bool Lasso::admit(std::size_t index, double sign) {
  while (true) {
    std::vector<double> row = factor_row(index);
    if (append(index, sign, row)) return true;
    backward(row);
    ray_.assign(solution_.size(), 0);
    ray_[index] = sign;
    double step = std::numeric_limits<double>::infinity();
    std::size_t blocking = support_.size();
    for (std::size_t i = 0; i < support_.size(); ++i) {
      const double rate = -sign * row[i];
      ray_[support_[i].index] = rate;
      if (rate * support_[i].sign < -kRoundingOfRate &&
          -solution_[support_[i].index] / rate < step) {
        step = -solution_[support_[i].index] / rate;
        blocking = i;
      }
    }
    if (blocking == support_.size()) {
      solution_[index] = 0;
      return false;
    }
    for (std::size_t j = 0; j < ray_.size(); ++j) solution_[j] += step * ray_[j];
    remove(blocking);
  }
}

bool Lasso::solve(std::span<const double> linear, double penalty) {
  const std::size_t k = solution_.size();
  std::vector<double> residual(k);
  std::vector<std::size_t> entering;
  for (std::size_t change = 0; change < most_changes(k); ++change) {
    if (!settle_on_support(linear, penalty)) continue;
    std::ranges::copy(linear, residual.begin());
    double size = penalty;
    for (const Member& member : support_) {
      const double value = solution_[member.index];
      const double* column = gram_->data(member.index);
      for (std::size_t j = 0; j < k; ++j) residual[j] -= value * column[j];
      size += std::abs(value);
    }
    for (const Member& member : support_) residual[member.index] = 0;
    entering.clear();
    for (std::size_t j = 0; j < k; ++j) {
      if (std::abs(residual[j]) > penalty + (kRoundingOfResidual * size)) entering.push_back(j);
    }
    if (entering.empty()) break;
    std::ranges::sort(entering, {},
                      [&](std::size_t j) { return std::pair(-std::abs(residual[j]), j); });
    if (!admit(entering[0], std::copysign(1.0, residual[entering[0]]))) return false;
    // Others join on trial, which saves a round for each. Past k rounds that could be cycling.
    for (std::size_t i = 1; i < entering.size() && change < k; ++i) {
      std::vector<double> row = factor_row(entering[i]);
      append(entering[i], std::copysign(1.0, residual[entering[i]]), row);
    }
  }
  return true;
}

}  // namespace killick
