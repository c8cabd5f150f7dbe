#include "killick/inverse.h"

#include <algorithm>
#include <cmath>

#include "infer/certificate.h"
#include "infer/cholesky.h"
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
// On the sketch, rows get this part of the tolerance, so that they still meet it once polished.
constexpr double kToleranceOnSketch = 0.85;
// The sketch's own error is a few tenths of this, and a row that is slow on it is sensitive to it.
constexpr double kLeastToleranceForSketch = 0.005;
constexpr int kMostIterationsOnSketch = 800;
constexpr std::size_t kWordsInTask = 1024;

using Task = InverseLanes::Task;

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

// A lane takes the next row as soon as it is free, so slow rows hold nothing up. The progress that
// is reported runs from `from` to `to`.
void work_on_unsolved(const InverseProblem& problem, Task task, double from, double to,
                      InverseRows& result, Workers& workers) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < result.solved.size(); ++row) {
    if (result.solved[row] == 0) rows.push_back(row);
  }
  const std::size_t needed = (rows.size() + kernels::kInverseLanes - 1) / kernels::kInverseLanes;
  std::vector<InverseLanes> batches(std::min(needed, workers.size()), {problem, task, result});
  for (std::size_t started = 0;;) {
    std::size_t busy = 0;
    for (InverseLanes& batch : batches) {
      while (started < rows.size() && batch.busy() < kernels::kInverseLanes) {
        batch.start(rows[started++]);
      }
      busy += batch.busy();
    }
    if (busy == 0) return;
    const double done = static_cast<double>(started - busy) / static_cast<double>(rows.size());
    workers.report(kStage, std::lerp(from, to, done));
    for (int step = 0; step < batches.front().steps_in_round(); ++step) {
      workers.for_each(batches.size(), [&](std::size_t batch, std::size_t) {
        if (batches[batch].busy() > 0) batches[batch].advance(step);
      });
    }
  }
}

// Returns whether there was a sketch to solve on.
bool solve_on_sketch(const Matrix& topics, InverseOptions options, double progress,
                     InverseRows& result, Workers& workers) {
  if (options.delta > 0 || options.tolerance < kLeastToleranceForSketch) return false;
  const auto sketch = Sketch::of(topics, workers);
  if (!sketch) return false;
  Table<double> gram;
  {
    Matrix weights(topics.rows(), kernels::kInverseLanes);
    for (std::size_t w = 0; w < topics.rows(); ++w) weights(w, 0) = sketch->totals()[w];
    Matrix sums;
    sketch->sum_products(weights, [&] { workers.poll(); }, sums);
    sketch->unpack(sums, 0, gram);
  }
  const Table<double> gram_inverse = inverse_of_gram(gram, workers);
  if (gram_inverse.rows() == 0) return false;
  options.tolerance *= kToleranceOnSketch;
  options.max_iterations = std::min(options.max_iterations, kMostIterationsOnSketch);
  work_on_unsolved({.gram = gram,
                    .gram_inverse = gram_inverse,
                    .options = options,
                    .mixtures = nullptr,
                    .sketch = &*sketch,
                    .weights = sketch->totals()},
                   Task::kSolve, 0, progress, result, workers);
  std::ranges::fill(result.solved, 0);
  return true;
}

InverseRows solve_rows(const Matrix& topics, const Geometry& geometry,
                       const InverseOptions& options, Workers& workers) {
  const std::size_t k = topics.columns();
  InverseRows result{.rows = Matrix(k, topics.rows()),
                     .witnesses = Table<double>(k, k),
                     .solved = std::vector<std::uint8_t>(k)};
  Matrix mixtures(topics.rows(), k);
  std::vector<float> weights(topics.rows());
  workers.for_ranges(
      topics.rows(), kWordsInTask, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t w = begin; w < end; ++w) {
          const double scale = geometry.inverse_weights[w];
          if (scale == 0) continue;
          weights[w] = static_cast<float>(1 / scale);
          std::ranges::transform(geometry.topics.row(w), mixtures.data(w), [&](double chance) {
            return chance * scale < kLeastMixtureEntry ? 0 : static_cast<float>(chance * scale);
          });
        }
      });
  const InverseProblem problem{.gram = geometry.gram,
                               .gram_inverse = geometry.gram_inverse,
                               .options = options,
                               .mixtures = &mixtures,
                               .sketch = nullptr,
                               .weights = weights};
  constexpr double kAfterSketch = 0.6;
  constexpr double kAfterPolishing = 0.9;
  const bool sketched = solve_on_sketch(topics, options, kAfterSketch, result, workers);
  if (sketched) {
    work_on_unsolved(problem, Task::kPolish, kAfterSketch, kAfterPolishing, result, workers);
  }
  work_on_unsolved(problem, Task::kSolve, sketched ? kAfterPolishing : 0, 1, result, workers);
  return result;
}

void transpose_into(InverseRows found, Inverse& result, Workers& workers) {
  workers.for_ranges(result.matrix.rows(), Matrix::kRowAlignment,
                     [&](std::size_t begin, std::size_t end, std::size_t) {
                       for (std::size_t j = 0; j < found.rows.rows(); ++j) {
                         for (std::size_t w = begin; w < end; ++w) {
                           result.matrix(w, j) = found.rows(j, w);
                         }
                       }
                     });
  result.witnesses = std::move(found.witnesses);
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
  check_invertible(records, geometry, options.delta, workers);
  Inverse result;
  result.delta = options.delta;
  result.matrix = Table<double>(topics.rows(), topics.columns());
  result.witnesses = Table<double>(topics.columns(), topics.columns());
  if (options.delta >= 0.5) {
    solve_for_large_bias(geometry, result);
  } else {
    transpose_into(solve_rows(topics, geometry, options, workers), result, workers);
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
