#include "infer/focus.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/dispatch.h"

namespace killick {

Focus::Focus(std::span<const float> prior)
    : topics_(static_cast<double>(prior.size())),
      strength_(std::accumulate(prior.begin(), prior.end(), 0.0)),
      most_columns_(prior.size() > 2 * Matrix::kRowAlignment ? Matrix::padded(prior.size()) / 2
                                                             : 0),
      chosen_(1, most_columns_ + Matrix::kRowAlignment),
      prior_and_counts_(2, most_columns_) {}

std::size_t Focus::columns_for(double tokens) const {
  constexpr double kRoom = 1.5;  // Many documents use more topics than the expected number.
  if (most_columns_ == 0) return 0;
  const double used = topics_ * (1 - std::pow(1 + (tokens / strength_), -strength_ / topics_));
  const std::size_t columns = Matrix::padded(1 + static_cast<std::size_t>(kRoom * used));
  return columns <= most_columns_ ? columns : 0;
}

kernels::Document Focus::narrow(const kernels::Document& document, std::size_t columns,
                                kernels::Solve& solve) {
  if ((document.size + 3) * columns > rows_.stride() * rows_.rows()) {
    rows_.reshape(document.size + 3 + (document.size / 4), columns);
  }
  while (row_numbers_.size() < document.size) {
    row_numbers_.push_back(static_cast<std::uint32_t>(row_numbers_.size()));
  }
  view_ = {.columns = columns,
           .count = 0,
           .chosen = chosen_.data(),
           .rows = rows_.data(),
           .prior = prior_and_counts_.data(0),
           .expected = prior_and_counts_.data(1)};
  kernels::active().focus_document(document, solve, view_);
  solve.topics = {.values = view_.rows, .columns = columns, .stride = columns};
  solve.prior = view_.prior;
  solve.pooled = true;
  solve.expected = view_.expected;
  return {.words = row_numbers_.data(), .counts = document.counts, .size = document.size};
}

void Focus::widen_counts(std::span<float> expected) const {
  const float* counts = prior_and_counts_.data(1);
  for (std::size_t c = 0; c < view_.count; ++c) expected[view_.chosen[c]] = 0;
  const float scale = counts[view_.columns - 1] /
                      std::reduce(expected.begin(), expected.end(), kernels::kNearlyZero);
  for (float& count : expected) count *= scale;
  for (std::size_t c = 0; c < view_.count; ++c) expected[view_.chosen[c]] = counts[c];
}

void Focus::widen_tables(const float* focused, std::span<const float> expected,
                         std::span<float> tables) const {
  std::ranges::transform(expected, tables.begin(), [](float n) { return n / (1 + (n / 2)); });
  for (std::size_t c = 0; c < view_.count; ++c) tables[view_.chosen[c]] = focused[c];
}

}  // namespace killick
