// Dense algebra. Tall products have a row for each word and run on the kernels, split in a way that
// does not depend on the number of threads. Factorisations are Eigen's.
#pragma once

#include <algorithm>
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

template <class T>
Columns<const T> view(const Table<T>& m, std::size_t first, std::size_t last) {
  return {.data = m.data() + first, .rows = m.rows(), .count = last - first, .stride = m.stride()};
}
template <class T>
Columns<const T> view(const Table<T>& m) {
  return view(m, 0, m.columns());
}

/// A copy of the first rows and columns.
template <class T>
Table<T> corner(const Table<T>& m, std::size_t rows, std::size_t columns) {
  Table<T> part(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) std::copy_n(m.data(i), columns, part.data(i));
  return part;
}

/// c += scale · a b
void add_product(Columns<const float> a, const Matrix& b, float scale, Matrix& c, Workers& workers);

/// a b
template <class T>
Table<T> product(Columns<const T> a, const Table<T>& b, Workers& workers);

/// Replaces the first columns of `a` by (its first b.rows() columns) · b, without a second table.
void multiply_in_place(Matrix& a, const Matrix& b, Workers& workers);

/// diag(scales) a
template <class T>
Table<T> scale_rows(const Table<T>& a, const std::vector<double>& scales, Workers& workers);
template <class T>
Table<T> scale_rows(Table<T>&& a, const std::vector<double>& scales, Workers& workers);

std::vector<double> column_sums(const Matrix& a);

/// aᵀ b
template <class T>
Table<double> inner_products(Columns<const T> a, Columns<const T> b, Workers& workers);

/// Adds aᵀ a to `sum` on the calling thread. Only the upper triangle of `sum` is right afterwards.
template <class T>
void add_upper_gram(Columns<const T> a, Table<T>& sum);

/// Copies the upper triangle to the lower one.
void symmetrise(Table<double>& matrix);

/// The inverse of a square matrix. Its entries are not finite if there is none.
Table<double> inverse(const Table<double>& matrix, Workers& workers);

template <class T>
struct SymmetricEigen {
  std::vector<T> values;  // From the largest down.
  Table<T> vectors;       // One in each column.
};

/// Reads only the upper triangle.
SymmetricEigen<float> symmetric_eigen(const Table<float>& matrix, Workers& workers);
SymmetricEigen<double> symmetric_eigen(const Table<double>& matrix, Workers& workers);

/// The size of a symmetric matrix's largest eigenvalue over that of its smallest, or infinity. For
/// a large matrix it is an estimate, which may be a few percent too low.
double condition_number(const Table<double>& matrix, Workers& workers);

}  // namespace killick
