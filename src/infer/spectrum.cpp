#include "infer/spectrum.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "infer/cholesky.h"
#include "kernels/sums.h"
#include "killick/error.h"

namespace killick {
namespace {

// The matrix is Zᵀ T Z.
struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;  // Entry i lies between rows i and i + 1.
  Table<double> basis;         // Z
};

void subtract(double factor, std::span<const double> from, std::span<double> row) {
  for (std::size_t j = 0; j < row.size(); ++j) row[j] -= factor * from[j];
}

// Applies I − vvᵀ to both sides of the block after row i, and leaves v in that row. Returns what
// the reflection leaves beside the diagonal.
double reflect(Table<double>& matrix, std::size_t i) {
  const auto tail = [&](std::size_t row) { return matrix.row(row).subspan(i + 1); };
  const auto normal = tail(i);
  const double beside = -std::copysign(std::sqrt(dot(normal, normal)), normal[0]);
  normal[0] -= beside;
  const double square = -beside * normal[0];
  const double scale = std::isnormal(square) ? 1 / std::sqrt(square) : 0;
  for (double& entry : normal) entry *= scale;
  std::vector<double> image(normal.size());
  for (std::size_t j = 0; j < image.size(); ++j) image[j] = dot(normal, tail(i + 1 + j));
  subtract(dot(image, normal) / 2, normal, image);
  for (std::size_t j = 0; j < image.size(); ++j) {
    subtract(normal[j], image, tail(i + 1 + j));
    subtract(image[j], normal, tail(i + 1 + j));
  }
  return beside;
}

Tridiagonal tridiagonal_of(Table<double> matrix, Workers& workers) {
  const std::size_t size = matrix.rows();
  Tridiagonal form{.diagonal = std::vector<double>(size),
                   .beside = std::vector<double>(size),
                   .basis = Table<double>(size, size)};
  for (std::size_t i = 0; i < size; ++i) {
    form.diagonal[i] = matrix(i, i);
    if (i + 1 < size) form.beside[i] = reflect(matrix, i);
    workers.poll();
  }
  for (std::size_t i = size; i-- > 0;) {
    form.basis(i, i) = 1;
    const auto normal = matrix.row(i).subspan(i + 1);
    for (std::size_t row = i + 1; row < size; ++row) {
      const auto tail = form.basis.row(row).subspan(i + 1);
      subtract(dot(normal, tail), normal, tail);
    }
    workers.poll();
  }
  return form;
}

// One step on rows `first` to `last`, with Wilkinson's shift.
void chase_bulge(Tridiagonal& form, std::size_t first, std::size_t last) {
  auto& [diagonal, beside, basis] = form;
  const double slope = (diagonal[first + 1] - diagonal[first]) / (2 * beside[first]);
  double pivot = diagonal[last] - diagonal[first] +
                 (beside[first] / (slope + std::copysign(std::hypot(slope, 1.0), slope)));
  double sine = 1;
  double cosine = 1;
  double moved = 0;
  for (std::size_t i = last; i-- > first;) {
    const double bulge = sine * beside[i];
    const double kept = cosine * beside[i];
    const double length = beside[i + 1] = std::hypot(bulge, pivot);
    sine = length > 0 ? bulge / length : 0;
    cosine = length > 0 ? pivot / length : 1;
    const double below = diagonal[i + 1] - moved;
    const double turned = ((diagonal[i] - below) * sine) + (2 * cosine * kept);
    moved = sine * turned;
    diagonal[i + 1] = below + moved;
    pivot = (cosine * turned) - kept;
    double* upper = basis.data(i);
    double* lower = basis.data(i + 1);
    for (std::size_t j = 0; j < basis.columns(); ++j) {
      const double old = lower[j];
      lower[j] = (sine * upper[j]) + (cosine * old);
      upper[j] = (cosine * upper[j]) - (sine * old);
    }
  }
  diagonal[first] -= moved;
  beside[first] = pivot;
  beside[last] = 0;
}

}  // namespace

SymmetricEigen<double> spectrum_of(Table<double> matrix, Workers& workers) {
  constexpr int kMostSteps = 200;  // Two or three are usual.
  const std::size_t size = matrix.rows();
  Tridiagonal form = tridiagonal_of(std::move(matrix), workers);
  double negligible = 0;
  for (std::size_t i = 0; i < size; ++i) {
    negligible = std::max(negligible, std::abs(form.diagonal[i]) + std::abs(form.beside[i]));
  }
  negligible *= std::numeric_limits<double>::epsilon();
  for (std::size_t first = 0; first < size; ++first) {
    for (int steps = 0; std::abs(form.beside[first]) > negligible; ++steps) {
      if (steps == kMostSteps) throw Error("an eigendecomposition did not converge");
      std::size_t last = first + 1;
      while (std::abs(form.beside[last]) > negligible) ++last;
      chase_bulge(form, first, last);
      workers.poll();
    }
  }
  std::vector<std::size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-form.diagonal[i], i); });
  SymmetricEigen<double> result{.values = {}, .vectors = Table<double>(size, size)};
  for (std::size_t i = 0; i < size; ++i) {
    result.values.push_back(form.diagonal[order[i]]);
    std::ranges::copy(form.basis.row(order[i]), result.vectors.data(i));
  }
  result.vectors = result.vectors.transposed();
  return result;
}

}  // namespace killick
