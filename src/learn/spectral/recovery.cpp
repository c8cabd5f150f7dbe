#include "learn/spectral/recovery.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/dense.h"
#include "kernels/dispatch.h"
#include "learn/spectral/anchors.h"

namespace killick {
namespace {

constexpr std::size_t kTileWords = 24;

struct Effort {
  double tolerance;  // ADMM stops when no entry moves by so much.
  std::size_t max_iterations;
};

Effort effort_for(const Plan& plan, const Tuning& tuning) {
  if (plan.precise_recovery) {
    return {.tolerance = tuning.precise_recovery_tolerance,
            .max_iterations = tuning.precise_recovery_iterations};
  }
  return {.tolerance = tuning.rough_recovery_tolerance,
          .max_iterations = tuning.rough_recovery_iterations};
}

void multiply_tile(const float* a, std::size_t rows, const Matrix& b, float* c) {
  kernels::active().multiply({.rows = rows,
                              .depth = b.rows(),
                              .columns = b.columns(),
                              .a = a,
                              .a_row_step = b.stride(),
                              .a_depth_step = 1,
                              .b = b.data(),
                              .b_stride = b.stride(),
                              .c = c,
                              .c_stride = b.stride(),
                              .scale = 1});
}

// The x step as an affine map of rows: x = point · of_point + constant + (z − u) · of_target.
struct AffineStep {
  Matrix of_point;
  Matrix of_target;
  std::vector<float> constant;
};

AffineStep affine_step(const Matrix& anchor_points, Workers& workers) {
  const std::size_t k = anchor_points.rows();
  Table<double> system = gram_matrix(anchor_points, workers);
  // ρ_j lies midway, on a log scale, between anchor j's squared length and its squared distance
  // from the span of the others: the two ends of the curvature that coordinate j sees.
  const Table<double> gram_inverse = inverse(system, workers);
  std::vector<double> penalty(k);
  for (std::size_t j = 0; j < k; ++j) {
    penalty[j] = std::sqrt(system(j, j) / gram_inverse(j, j));
    system(j, j) += penalty[j];
  }
  Table<double> solve = inverse(system, workers);
  std::vector<double> sums(k);
  for (std::size_t j = 0; j < k; ++j) {
    sums[j] = std::accumulate(solve.row(j).begin(), solve.row(j).end(), 0.0);
  }
  const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
  AffineStep step{.of_point = {}, .of_target = Matrix(k, k), .constant = std::vector<float>(k)};
  for (std::size_t i = 0; i < k; ++i) {
    step.constant[i] = static_cast<float>(sums[i] / total);
    for (std::size_t j = 0; j < k; ++j) {
      solve(i, j) -= sums[i] * sums[j] / total;
      step.of_target(i, j) = static_cast<float>(penalty[i] * solve(i, j));
    }
  }
  step.of_point =
      product(view(anchor_points.cast<double>().transposed()), solve, workers).cast<float>();
  return step;
}

// Takes the unconstrained combinations as its start, which is the answer where it is feasible.
void solve_tile(const AffineStep& step, const float* points, std::size_t words,
                const Effort& effort, float* feasible) {
  const std::size_t k = step.constant.size();
  Matrix offset(words, k);
  for (std::size_t w = 0; w < words; ++w) std::ranges::copy(step.constant, offset.data(w));
  multiply_tile(points, words, step.of_point, offset.data());
  Matrix solution = offset;
  Matrix dual(words, k);
  Matrix target(words, k);
  const std::size_t size = words * offset.stride();
  std::copy_n(feasible, size, target.data());
  for (std::size_t iteration = 0; iteration < effort.max_iterations; ++iteration) {
    multiply_tile(target.data(), words, step.of_target, solution.data());
    const float residual = kernels::active().simplex_step({.size = size,
                                                           .offset = offset.data(),
                                                           .solution = solution.data(),
                                                           .dual = dual.data(),
                                                           .feasible = feasible,
                                                           .target = target.data()});
    if (residual < static_cast<float>(effort.tolerance)) break;
  }
}

void make_distribution(std::span<float> row) {
  for (float& x : row) x = std::max(x, 0.0F);
  const float sum = std::accumulate(row.begin(), row.end(), 0.0F);
  for (float& x : row) x = sum > 0 ? x / sum : 1 / static_cast<float>(row.size());
}

}  // namespace

Table<double> gram_matrix(const Matrix& points, Workers& workers) {
  const auto exact = points.cast<double>();
  return product(view(exact), exact.transposed(), workers);
}

Matrix recover_memberships(const Matrix& points, const std::vector<std::size_t>& anchors,
                           const Plan& plan, const FitOptions& options, Workers& workers) {
  const Recovery method = options.recovery;
  const Effort effort = effort_for(plan, options.tuning);
  const Matrix anchor_points = select_rows(points, anchors);
  Matrix memberships =
      product(view(points), inverse(anchor_points.cast<double>(), workers).cast<float>(), workers);
  const AffineStep step =
      method == Recovery::kSimplex ? affine_step(anchor_points, workers) : AffineStep{};
  workers.for_ranges(
      points.rows(), kTileWords, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t w = begin; w < end; ++w) make_distribution(memberships.row(w));
        if (method == Recovery::kAlgebraic) return;
        solve_tile(step, points.data(begin), end - begin, effort, memberships.data(begin));
        for (std::size_t w = begin; w < end; ++w) make_distribution(memberships.row(w));
      });
  give_anchors_to_their_topics(anchors, memberships);
  return memberships;
}

}  // namespace killick
