// The only file that includes Eigen, which is slow to compile.
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <chrono>
#include <cmath>
#include <future>
#include <limits>
#include <thread>
#include <utility>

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

double estimate_condition(const Table<double>& matrix) {
  constexpr std::size_t kMostRowsToDecompose = 128;
  if (matrix.rows() <= kMostRowsToDecompose) {
    auto sizes = decompose(matrix).values;
    for (double& value : sizes) value = std::abs(value);
    return std::ranges::max(sizes) / std::ranges::min(sizes);
  }
  const Dense<double> dense = transpose_of(matrix);
  const auto factors = dense.partialPivLu();
  using Vector = Eigen::VectorXd;
  return largest_stretch(dense.rows(), [&](const Vector& x) -> Vector { return dense * x; }) *
         largest_stretch(dense.rows(), [&](const Vector& x) -> Vector { return factors.solve(x); });
}

Table<double> invert(const Table<double>& matrix) {
  return from_transpose<double>(transpose_of(matrix).partialPivLu().inverse());
}

// Eigen cannot be interrupted, so a long call gets a thread and a copy of the matrix for itself,
// while this thread goes on reporting. If the job is cancelled, that call is left to run out.
template <class T, class Result>
Result while_reporting(Result (*call)(const Table<T>&), const Table<T>& matrix, Workers& workers) {
  constexpr std::size_t kMostRowsOfBriefCall = 512;
  constexpr auto kPollInterval = std::chrono::milliseconds(10);
  if (matrix.rows() <= kMostRowsOfBriefCall) return call(matrix);
  std::packaged_task<Result(const Table<T>&)> task(call);
  std::future<Result> result = task.get_future();
  std::thread(std::move(task), matrix).detach();
  while (result.wait_for(kPollInterval) != std::future_status::ready) workers.poll();
  return result.get();
}

}  // namespace

Table<double> inverse(const Table<double>& matrix, Workers& workers) {
  return while_reporting(invert, matrix, workers);
}

SymmetricEigen<float> symmetric_eigen(const Table<float>& matrix, Workers& workers) {
  return while_reporting(decompose<float>, matrix, workers);
}

SymmetricEigen<double> symmetric_eigen(const Table<double>& matrix, Workers& workers) {
  return while_reporting(decompose<double>, matrix, workers);
}

double condition_number(const Table<double>& matrix, Workers& workers) {
  const double ratio = while_reporting(estimate_condition, matrix, workers);
  return ratio > 0 ? ratio : std::numeric_limits<double>::infinity();
}

}  // namespace killick
