// Taking and joining the columns of a words × topics matrix. An empty matrix stays empty.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/table.h"

namespace killick {

Matrix select_columns(const Matrix& matrix, const std::vector<std::size_t>& columns);

/// The columns from `begin` up to but not including `end`.
Matrix column_range(const Matrix& matrix, std::size_t begin, std::size_t end);

/// The two must have as many rows.
Matrix side_by_side(const Matrix& left, const Matrix& right);

/// A matrix's first columns. They are copied only if it has more, so it must outlive this.
class FirstColumns {
 public:
  FirstColumns(const Matrix& matrix, std::size_t count) : whole_(matrix) {
    if (count < matrix.columns()) part_ = column_range(matrix, 0, count);
  }

  [[nodiscard]] const Matrix& matrix() const { return part_.rows() > 0 ? part_ : whole_; }

 private:
  const Matrix& whole_;
  Matrix part_;
};

}  // namespace killick
