#include "killick/inverse.h"

#include <algorithm>
#include <cmath>

#include "infer/certificate.h"
#include "infer/dependence.h"
#include "infer/inverse_lanes.h"
#include "infer/invert_topics.h"
#include "killick/error.h"
#include "killick/model.h"
#include "model/columns.h"

namespace killick {
namespace {

constexpr std::string_view kStage = "inverting";
// Entries far below rounding would only bring slow subnormal numbers into the products.
constexpr double kLeastMixtureEntry = 1e-12;

void check_options(const InverseOptions& options) {
  if (!std::isfinite(options.delta) || options.delta < 0) {
    throw invalid_option("delta", "a finite number that is not negative");
  }
  if (!std::isfinite(options.tolerance) || options.tolerance < InverseOptions::kLeastTolerance) {
    throw Error(ErrorCode::kInvalidOption,
                "the inverse's tolerance must be finite and at least 1e-5", "tolerance");
  }
  if (options.max_iterations < 1) throw invalid_option("max_iterations", "at least 1");
}

InverseProblem problem_of(const Geometry& geometry, const InverseOptions& options) {
  const Table<double>& topics = geometry.topics;
  InverseProblem problem{.geometry = geometry,
                         .options = options,
                         .mixtures = Matrix(topics.rows(), topics.columns()),
                         .weights = std::vector<float>(topics.rows())};
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    const double scale = geometry.inverse_weights[w];
    if (scale == 0) continue;
    problem.weights[w] = static_cast<float>(1 / scale);
    std::ranges::transform(topics.row(w), problem.mixtures.data(w), [&](double chance) {
      return chance * scale < kLeastMixtureEntry ? 0 : static_cast<float>(chance * scale);
    });
  }
  return problem;
}

// A lane takes the next row as soon as it is free, so slow rows hold nothing up.
void solve_rows(const InverseProblem& problem, Inverse& result, Workers& workers) {
  const std::size_t k = problem.geometry.topic_count();
  const std::size_t needed = (k + kernels::kInverseLanes - 1) / kernels::kInverseLanes;
  std::vector<InverseLanes> batches(std::min(needed, workers.size()), {problem, result});
  for (std::size_t started = 0;;) {
    std::size_t busy = 0;
    for (InverseLanes& batch : batches) {
      while (started < k && batch.busy() < kernels::kInverseLanes) batch.start(started++);
      busy += batch.busy();
    }
    if (busy == 0) return;
    workers.report(kStage, static_cast<double>(started - busy) / static_cast<double>(k));
    workers.for_each(batches.size(), [&](std::size_t batch, std::size_t) {
      if (batches[batch].busy() > 0) batches[batch].advance();
    });
  }
}

// Every topic sums to 1, so the constant 1 − δ is feasible, and x = e_i shows that it is optimal.
void solve_for_large_bias(const Geometry& geometry, Inverse& result) {
  for (std::size_t w = 0; w < result.matrix.rows(); ++w) {
    if (geometry.inverse_weights[w] == 0) continue;
    std::ranges::fill(result.matrix.row(w), std::max(0.0, 1 - result.delta));
  }
  for (std::size_t i = 0; i < geometry.topic_count(); ++i) result.witnesses(i, i) = 1;
}

}  // namespace

bool Inverse::meets(const InverseOptions& options) const {
  return delta == options.delta && std::ranges::equal(lower, upper, [&](double low, double high) {
           return high <= low * (1 + options.tolerance);
         });
}

Inverse invert_topics(const Matrix& topics, std::span<const Topic> records,
                      const InverseOptions& options, Workers& workers) {
  check_options(options);
  workers.report(kStage, 0);
  const Geometry geometry(topics, workers);
  check_invertible(records, geometry, options.delta);
  Inverse result;
  result.delta = options.delta;
  result.matrix = Table<double>(topics.rows(), topics.columns());
  result.witnesses = Table<double>(topics.columns(), topics.columns());
  if (options.delta >= 0.5) {
    solve_for_large_bias(geometry, result);
  } else {
    solve_rows(problem_of(geometry, options), result, workers);
  }
  certify(geometry, result, workers);
  result.converged = result.meets(options);
  return result;
}

Inverse invert(const Model& model, const InverseOptions& options, Workers& workers) {
  const FirstColumns visible(model.topics, model.topic_count());
  return invert_topics(visible.matrix(), model.visible(), options, workers);
}

}  // namespace killick
