#include "infer/document_solver.h"

#include <algorithm>
#include <numeric>

#include "kernels/dispatch.h"
#include "kernels/views.h"
#include "killick/model.h"

namespace killick {

DocumentSolver::DocumentSolver(const Matrix& topics, std::span<const float> prior, Sweeps sweeps)
    : topics_(topics), sweeps_(sweeps), rows_(kRows, topics.columns()) {
  std::ranges::copy(prior, rows_.data(kPrior));
}

bool DocumentSolver::knows(std::uint32_t word) const { return emitted(topics_.row(word)); }

kernels::Solve DocumentSolver::state() {
  return {.topics = kernels::rows_of(topics_),
          .prior = rows_.data(kPrior),
          .shrinkage = kShrinkage,
          .mixture_sweeps = sweeps_.mixture,
          .leave_out_sweeps = 0,
          .most_settling_sweeps = sweeps_.most_settling,
          .responsibilities = responsibilities_.data(),
          .expected = rows_.data(kExpected),
          .scratch = rows_.data(kScratch)};
}

void DocumentSolver::solve(const kernels::Document& document) {
  const int leave_out = sweeps_.leave_out(document.size);
  if (leave_out > 0 && document.size > responsibilities_.rows()) {
    responsibilities_.reshape(document.size + (document.size / 4), topics_.columns());
  }
  kernels::Solve solve = state();
  solve.leave_out_sweeps = leave_out;
  kernels::active().solve_document(document, solve);
}

void DocumentSolver::proportions(std::span<double> out) const {
  for (std::size_t j = 0; j < out.size(); ++j) {
    out[j] = double{rows_(kExpected, j)} + rows_(kPrior, j);
  }
  const double sum = std::accumulate(out.begin(), out.end(), 0.0);
  for (double& x : out) x /= sum;
}

std::span<const float> DocumentSolver::tables(const kernels::Document& document) {
  kernels::active().document_tables(document, state(), rows_.data(kScratch));
  return rows_.row(kScratch);
}

}  // namespace killick
