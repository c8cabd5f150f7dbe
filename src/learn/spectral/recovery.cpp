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

Table<double> gram_matrix(const Matrix& points) {
  const auto exact = points.cast<double>();
  return product(exact, exact.transposed());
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

AffineStep affine_step(const Matrix& anchor_points) {
  const std::size_t k = anchor_points.rows();
  Table<double> system = gram_matrix(anchor_points);
  // ρ_j lies midway, on a log scale, between anchor j's squared length and its squared distance
  // from the span of the others: the two ends of the curvature that coordinate j sees.
  const Table<double> gram_inverse = inverse(system);
  std::vector<double> penalty(k);
  for (std::size_t j = 0; j < k; ++j) {
    penalty[j] = std::sqrt(system(j, j) / gram_inverse(j, j));
    system(j, j) += penalty[j];
  }
  Table<double> solve = inverse(system);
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
  step.of_point = product(anchor_points.cast<double>().transposed(), solve).cast<float>();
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
  for (int iteration = 0; iteration < effort.most_iterations; ++iteration) {
    multiply_tile(target.data(), words, step.of_target, solution.data());
    const float residual = kernels::active().simplex_step({.size = size,
                                                           .offset = offset.data(),
                                                           .solution = solution.data(),
                                                           .dual = dual.data(),
                                                           .feasible = feasible,
                                                           .target = target.data()});
    if (residual < effort.tolerance) break;
  }
}

void make_distribution(std::span<float> row) {
  for (float& x : row) x = std::max(x, 0.0F);
  const float sum = std::accumulate(row.begin(), row.end(), 0.0F);
  for (float& x : row) x = sum > 0 ? x / sum : 1 / static_cast<float>(row.size());
}

// The squared distance from anchor j to the hull of the others, by pairwise Frank–Wolfe steps.
double squared_hull_distance(const Table<double>& gram, std::size_t j) {
  constexpr double kRelativeGap = 1e-3;
  const std::size_t k = gram.rows();
  const std::size_t first = j == 0 ? 1 : 0;
  std::vector<double> weights(k);
  weights[first] = 1;
  std::vector<double> gradient(k);
  for (std::size_t i = 0; i < k; ++i) gradient[i] = gram(first, i) - gram(j, i);
  double distance = gradient[first] - gradient[j];
  for (std::size_t iteration = 0; iteration < 20 * k; ++iteration) {
    std::size_t toward = first;
    std::size_t away = k;
    for (std::size_t i = 0; i < k; ++i) {
      if (i != j && gradient[i] < gradient[toward]) toward = i;
      if (weights[i] > 0 && (away == k || gradient[i] > gradient[away])) away = i;
    }
    const double gap = gradient[away] - gradient[toward];
    if (gap <= kRelativeGap * distance) break;
    const double curvature = gram(toward, toward) - (2 * gram(toward, away)) + gram(away, away);
    const double moved = std::min(weights[away], gap / curvature);
    weights[toward] += moved;
    weights[away] -= moved;
    distance += moved * ((moved * curvature) - (2 * gap));
    for (std::size_t i = 0; i < k; ++i) gradient[i] += moved * (gram(toward, i) - gram(away, i));
  }
  return std::max(distance, 0.0);
}

}  // namespace

Matrix recover_memberships(const Matrix& points, const std::vector<std::size_t>& anchors,
                           Recovery method, const Effort& effort, Workers& workers) {
  const Matrix anchor_points = select_rows(points, anchors);
  Matrix memberships =
      product(view(points), inverse(anchor_points.cast<double>()).cast<float>(), workers);
  const AffineStep step = method == Recovery::kSimplex ? affine_step(anchor_points) : AffineStep{};
  workers.for_ranges(
      points.rows(), kTileWords, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t w = begin; w < end; ++w) make_distribution(memberships.row(w));
        if (method == Recovery::kAlgebraic) return;
        solve_tile(step, points.data(begin), end - begin, effort, memberships.data(begin));
        for (std::size_t w = begin; w < end; ++w) make_distribution(memberships.row(w));
      });
  for (std::size_t j = 0; j < anchors.size(); ++j) {
    std::ranges::fill(memberships.row(anchors[j]), 0.0F);
    memberships(anchors[j], j) = 1;
  }
  return memberships;
}

Table<double> anchor_cooccurrence(const Matrix& anchor_points, const std::vector<double>& tokens) {
  Table<double> estimate = gram_matrix(anchor_points);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    for (std::size_t j = 0; j < tokens.size(); ++j) estimate(i, j) *= tokens[i] * tokens[j];
  }
  return as_joint_distribution(estimate);
}

Table<double> as_joint_distribution(const Table<double>& estimate) {
  const std::size_t k = estimate.rows();
  Table<double> joint(k, k);
  double sum = 0;
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t j = 0; j < k; ++j) {
      sum += joint(i, j) = std::max(estimate(i, j) + estimate(j, i), 0.0);
    }
  }
  for (std::size_t i = 0; i < k; ++i) {
    for (double& x : joint.row(i)) x = sum > 0 ? x / sum : 1 / static_cast<double>(k * k);
  }
  return joint;
}

std::vector<double> anchor_separations(const Matrix& anchor_points, Workers& workers) {
  if (anchor_points.rows() == 1) return {1};
  const Table<double> gram = gram_matrix(anchor_points);
  std::vector<double> separations(gram.rows());
  workers.for_each(gram.rows(), [&](std::size_t j, std::size_t) {
    separations[j] = std::sqrt(squared_hull_distance(gram, j) / gram(j, j));
  });
  return separations;
}

}  // namespace killick
