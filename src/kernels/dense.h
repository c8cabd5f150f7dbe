// Dense algebra. Tall products have a row for each word and run on the kernels, split in a way that
// does not depend on the number of threads. Small factorisations are Eigen's.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// A run of columns of a tall table. It must start at a multiple of the row alignment, and end at
/// one or at the table's last column.
template <class T>
struct Columns {
  T* data;
  std::size_t rows;
  std::size_t count;
  std::size_t stride;
};

inline Columns<const float> view(const Matrix& m, std::size_t first, std::size_t last) {
  return {.data = m.data() + first, .rows = m.rows(), .count = last - first, .stride = m.stride()};
}
inline Columns<const float> view(const Matrix& m) { return view(m, 0, m.columns()); }

/// c += scale · a b
void add_product(Columns<const float> a, const Matrix& b, float scale, Matrix& c, Workers& workers);

/// a b
Matrix product(Columns<const float> a, const Matrix& b, Workers& workers);

/// Replaces the first columns of `a` by (its first b.rows() columns) · b, without a second table.
void multiply_in_place(Matrix& a, const Matrix& b, Workers& workers);

/// diag(scales) a
Matrix scale_rows(Matrix a, const std::vector<double>& scales, Workers& workers);

std::vector<double> column_sums(const Matrix& a);

/// aᵀ b
Table<double> inner_products(Columns<const float> a, Columns<const float> b, Workers& workers);

/// a b, for small matrices.
Table<double> product(const Table<double>& a, const Table<double>& b);

/// The inverse of a small square matrix. Its entries are not finite if there is none.
Table<double> inverse(const Table<double>& matrix);

template <class T>
struct SymmetricEigen {
  std::vector<T> values;  // From the largest down.
  Table<T> vectors;       // One in each column.
};

/// Reads only the upper triangle.
SymmetricEigen<float> symmetric_eigen(const Table<float>& matrix);
SymmetricEigen<double> symmetric_eigen(const Table<double>& matrix);

}  // namespace killick
