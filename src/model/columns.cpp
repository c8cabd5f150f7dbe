#include "model/columns.h"

#include <algorithm>
#include <numeric>

namespace killick {

Matrix select_columns(const Matrix& matrix, const std::vector<std::size_t>& columns) {
  if (matrix.rows() == 0 || columns.empty()) return {};
  Matrix selected(matrix.rows(), columns.size());
  for (std::size_t w = 0; w < matrix.rows(); ++w) {
    for (std::size_t j = 0; j < columns.size(); ++j) selected(w, j) = matrix(w, columns[j]);
  }
  return selected;
}

Matrix column_range(const Matrix& matrix, std::size_t begin, std::size_t end) {
  std::vector<std::size_t> columns(end - begin);
  std::iota(columns.begin(), columns.end(), begin);
  return select_columns(matrix, columns);
}

Matrix side_by_side(const Matrix& left, const Matrix& right) {
  Matrix both(left.rows(), left.columns() + right.columns());
  for (std::size_t w = 0; w < both.rows(); ++w) {
    std::ranges::copy(left.row(w), both.data(w));
    std::ranges::copy(right.row(w), both.data(w) + left.columns());
  }
  return both;
}

}  // namespace killick
