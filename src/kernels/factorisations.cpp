// The only file that includes Eigen, which is slow to compile.
#include <Eigen/Eigenvalues>
#include <Eigen/LU>

#include "kernels/dense.h"
#include "killick/error.h"

namespace killick {
namespace {

template <class T>
using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

// Eigen sees a Table's rows as columns.
template <class T>
Dense<T> transpose_of(const Table<T>& table) {
  return Eigen::Map<const Dense<T>, 0, Eigen::OuterStride<>>(
      table.data(), static_cast<Eigen::Index>(table.columns()),
      static_cast<Eigen::Index>(table.rows()),
      Eigen::OuterStride<>(static_cast<Eigen::Index>(table.stride())));
}

template <class T>
Table<T> from_transpose(const Dense<T>& transpose) {
  Table<T> table(transpose.cols(), transpose.rows());
  for (Eigen::Index i = 0; i < transpose.cols(); ++i) {
    std::copy_n(transpose.col(i).data(), transpose.rows(), table.data(i));
  }
  return table;
}

template <class T>
SymmetricEigen<T> decompose(const Table<T>& matrix) {
  const Eigen::SelfAdjointEigenSolver<Dense<T>> solver(transpose_of(matrix));
  if (solver.info() != Eigen::Success) throw Error("an eigendecomposition did not converge");
  const auto& ascending = solver.eigenvalues();
  return {{std::make_reverse_iterator(ascending.data() + ascending.size()),
           std::make_reverse_iterator(ascending.data())},
          from_transpose<T>(solver.eigenvectors().rowwise().reverse().transpose())};
}

}  // namespace

Table<double> product(const Table<double>& a, const Table<double>& b) {
  return from_transpose<double>(transpose_of(b) * transpose_of(a));
}

Table<double> inverse(const Table<double>& matrix) {
  return from_transpose<double>(transpose_of(matrix).partialPivLu().inverse());
}

SymmetricEigen<float> symmetric_eigen(const Table<float>& matrix) { return decompose(matrix); }
SymmetricEigen<double> symmetric_eigen(const Table<double>& matrix) { return decompose(matrix); }

}  // namespace killick
