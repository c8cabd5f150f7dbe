#include "infer/cholesky.h"

#include <algorithm>
#include <cmath>

#include "infer/wide_products.h"
#include "kernels/dispatch.h"

namespace killick {
namespace {

constexpr std::size_t kPanel = Matrix::kRowAlignment;
constexpr std::size_t kStrip = 4 * kPanel;  // The zeros of W are skipped in strips of this width.

}  // namespace

// Takes the finished rows from `from` to `to` out of those from `begin` to `end`.
void Cholesky::eliminate(std::size_t begin, std::size_t end, std::size_t from, std::size_t to) {
  const auto subtract = [&](std::size_t first_row, std::size_t column, std::size_t columns) {
    kernels::active().multiply_doubles({.rows = end - begin,
                                        .depth = to - first_row,
                                        .columns = columns,
                                        .a = rows_.data(first_row) + begin,
                                        .a_row_step = 1,
                                        .a_depth_step = rows_.stride(),
                                        .b = rows_.data(first_row) + column,
                                        .b_stride = rows_.stride(),
                                        .c = rows_.data(begin) + column,
                                        .c_stride = rows_.stride(),
                                        .scale = -1});
  };
  if (from == to) return;
  const std::size_t half = Matrix::padded(rows_.rows());
  const std::size_t panel = begin / kPanel * kPanel;
  subtract(from, panel, half - panel);
  for (std::size_t column = 0; column < to; column += kStrip) {
    subtract(std::max(from, column), half + column, std::min(kStrip, to - column));
  }
}

bool Cholesky::factor(const Table<double>& gram, double least_pivot,
                      const std::function<void()>& poll) {
  const std::size_t size = gram.rows();
  const std::size_t half = Matrix::padded(size);
  // The spare columns keep a power of two from putting all rows in the same sets of the cache.
  rows_.reshape(size, (2 * half) + kPanel);
  bool whole = true;
  for (std::size_t panel = 0; panel < size; panel += kPanel) {
    const std::size_t end = std::min(size, panel + kPanel);
    for (std::size_t i = panel; i < end; ++i) {
      std::copy(gram.data(i) + panel, gram.data(i) + half, rows_.data(i) + panel);
      std::fill_n(rows_.data(i) + half, end, 0);
      rows_(i, half + i) = 1;
    }
    eliminate(panel, end, 0, panel);
    for (std::size_t i = panel; i < end; ++i) {
      eliminate(i, i + 1, panel, i);
      const bool is_new = rows_(i, i) > least_pivot * gram(i, i);
      const double scale = is_new ? 1 / std::sqrt(rows_(i, i)) : 0;
      for (double& entry : rows_.row(i).subspan(panel, half - panel + end)) entry *= scale;
      whole = whole && is_new;
    }
    poll();
  }
  return whole;
}

Table<double> Cholesky::inverse(Workers& workers) const {
  const std::size_t size = rows_.rows();
  const std::size_t half = Matrix::padded(size);
  return gram_of(view(rows_, half, half + size), workers);
}

Table<double> inverse_of_gram(const Table<double>& gram, Workers& workers) {
  Cholesky cholesky;
  return cholesky.factor(gram, 0, [&] { workers.poll(); }) ? cholesky.inverse(workers)
                                                           : Table<double>();
}

}  // namespace killick
