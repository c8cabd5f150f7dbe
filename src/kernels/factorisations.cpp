// The only file that includes Eigen, which is slow to compile.
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <cmath>
#include <limits>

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

// The most that a symmetric map stretches a vector, by the power method.
template <class Map>
double largest_stretch(Eigen::Index size, Map map) {
  constexpr int kSteps = 20;
  // The sines of squares follow no pattern that a matrix is likely to share.
  Eigen::VectorXd x(size);
  for (Eigen::Index i = 0; i < size; ++i) x[i] = std::sin(static_cast<double>(i * i) + 1);
  for (int step = 0; step < kSteps; ++step) x = map(x.normalized().eval());
  return x.norm();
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

double condition_number(const Table<double>& matrix) {
  constexpr std::size_t kMostRowsToDecompose = 128;
  double ratio = 0;
  if (matrix.rows() <= kMostRowsToDecompose) {
    auto sizes = decompose(matrix).values;
    for (double& value : sizes) value = std::abs(value);
    ratio = std::ranges::max(sizes) / std::ranges::min(sizes);
  } else {
    const Dense<double> dense = transpose_of(matrix);
    const auto factors = dense.partialPivLu();
    using Vector = Eigen::VectorXd;
    ratio =
        largest_stretch(dense.rows(), [&](const Vector& x) -> Vector { return dense * x; }) *
        largest_stretch(dense.rows(), [&](const Vector& x) -> Vector { return factors.solve(x); });
  }
  return ratio > 0 ? ratio : std::numeric_limits<double>::infinity();
}

}  // namespace killick
