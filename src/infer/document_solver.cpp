#include "infer/document_solver.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/dispatch.h"
#include "kernels/views.h"
#include "killick/model.h"

namespace killick {

static_assert(Model::kMaxTopics < kernels::kMostColumns);

DocumentSolver::DocumentSolver(const Matrix& topics, std::span<const float> prior, Sweeps sweeps)
    : topics_(topics), sweeps_(sweeps), focus_(prior), rows_(kRows, topics.columns()) {
  std::ranges::copy(prior, rows_.data(kPrior));
}

bool DocumentSolver::knows(std::uint32_t word) const { return emitted(topics_.row(word)); }

void DocumentSolver::solve(const kernels::Document& document) {
  const kernels::Kernels& loops = kernels::active();
  totals_.resize(std::max(totals_.size(), document.size + 3));
  solve_ = {.topics = kernels::rows_of(topics_),
            .prior = rows_.data(kPrior),
            .pooled = false,
            .shrinkage = kShrinkage,
            .mixture_sweeps = document.size < kernels::kShortDocument ? 1 : sweeps_.mixture,
            .leave_out_sweeps = sweeps_.leave_out(document.size),
            .most_settling_sweeps = sweeps_.most_settling,
            .totals = totals_.data(),
            .responsibilities = nullptr,
            .expected = rows_.data(kExpected)};
  const float tokens = std::reduce(document.counts, document.counts + document.size);
  if (sweeps_.short_cuts) take_short_cuts(document.size, tokens);
  loops.start_document(document, solve_);

  const std::size_t columns = sweeps_.focused ? focus_.columns_for(tokens) : 0;
  const kernels::Document seen = columns > 0 ? focus_.narrow(document, columns, solve_) : document;
  solve_.upcoming[0] = std::exchange(next_rows_, {});
  solve_.upcoming[1] = std::exchange(target_rows_, {});
  if (solve_.pooled) solve_.upcoming[1] = {};  // A focused scatter touches little of a row.
  const bool keeps_gamma = sweeps_.short_cuts || solve_.leave_out_sweeps > 0;
  if (keeps_gamma && (document.size + 3) * solve_.topics.stride >
                         responsibilities_.rows() * responsibilities_.stride()) {
    responsibilities_.reshape(document.size + 3 + (document.size / 4), solve_.topics.stride);
  }
  if (keeps_gamma) solve_.responsibilities = responsibilities_.data();
  loops.solve_document(seen, solve_);
  if (solve_.pooled) focus_.widen_counts(rows_.row(kExpected));
}

void DocumentSolver::take_short_cuts(std::size_t words, float tokens) {
  // A longer document often has a second subject, which a product sweep takes for chance.
  constexpr float kTinyDocument = 6.5F;
  // Above 1, since each token that joins a topic draws the next more strongly.
  constexpr float kCohesion = 2;
  // Among more topics than this, a product sweep starves the small ones.
  constexpr std::size_t kMostTopicsForProduct = 128;
  // In distinct words. Paragraphs that are shorter give less coherent topics without leaving out.
  constexpr std::size_t kLongDocument = 64;
  // A strong prior spreads a document thinly, and then a token's own part in a topic still matters.
  // To ignore it there would spread the tokens further, and strengthen the learned prior again.
  constexpr float kWordsForEachOfPrior = 60;
  constexpr int kLongDocumentSweeps = 4;
  constexpr float kShrinkageForOwnToken = 0.4F;
  const auto size = static_cast<float>(words);
  if (std::max(size, tokens) < kTinyDocument && topics_.columns() <= kMostTopicsForProduct) {
    solve_.cohesion = kCohesion;
    solve_.leave_out_sweeps = 0;
  } else if (words >= kLongDocument && size >= kWordsForEachOfPrior * focus_.strength()) {
    solve_.hastened = true;
    solve_.mixture_sweeps = kLongDocumentSweeps;
    solve_.leave_out_sweeps = 0;
    solve_.shrinkage += kShrinkageForOwnToken;
  }
}

void DocumentSolver::look_ahead(const kernels::Document& document,
                                const Table<std::uint32_t>& target, const kernels::Document& next) {
  target_rows_ = {.words = document.words,
                  .size = document.size,
                  .table = target.data(),
                  .row_bytes = target.stride() * sizeof(std::uint32_t)};
  next_rows_ = {.words = next.words,
                .size = next.size,
                .table = topics_.data(),
                .row_bytes = topics_.stride() * sizeof(float)};
}

void DocumentSolver::scatter(const kernels::Document& document, kernels::Scatter to) const {
  to.source = solve_.responsibilities;
  to.source_stride = solve_.topics.stride;
  if (solve_.pooled) {
    kernels::active().scatter_focused(document, solve_.responsibilities, focus_.view(), to);
  } else {
    kernels::active().scatter(document, to);
  }
}

void DocumentSolver::proportions(std::span<double> out) const {
  for (std::size_t j = 0; j < out.size(); ++j) {
    out[j] = double{rows_(kExpected, j)} + rows_(kPrior, j);
  }
  const double sum = std::accumulate(out.begin(), out.end(), 0.0);
  for (double& x : out) x /= sum;
}

std::span<const float> DocumentSolver::tables(const kernels::Document& document) {
  float* own = rows_.data(solve_.pooled ? kFocusedTables : kTables);
  kernels::active().document_tables(document, solve_, own);
  if (solve_.pooled) focus_.widen_tables(own, expected_counts(), rows_.row(kTables));
  return rows_.row(kTables);
}

}  // namespace killick
