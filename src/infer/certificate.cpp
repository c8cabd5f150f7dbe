#include "infer/certificate.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "infer/lasso.h"
#include "infer/wide_products.h"
#include "kernels/dense.h"
#include "kernels/sums.h"
#include "killick/error.h"

namespace killick {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
// What rounding may add to the measured bias, in units of ε times the inverse's largest entry.
constexpr double kRoundingUnits = 64;
// A repair aims this many such allowances inside δ, so that rounding cannot carry it out again.
constexpr double kRepairMargin = 16;
constexpr std::size_t kWordsInTask = 1024;

std::vector<double> largest_in_columns(const Table<double>& table) {
  std::vector<double> largest(table.columns());
  for (std::size_t i = 0; i < table.rows(); ++i) {
    std::ranges::transform(largest, table.row(i), largest.begin(),
                           [](double most, double x) { return std::max(most, std::abs(x)); });
  }
  return largest;
}

// BA − I
Table<double> errors_of(const Geometry& geometry, const Inverse& inverse, Workers& workers) {
  Table<double> errors = cross_products(view(inverse.matrix), view(geometry.topics), workers);
  for (std::size_t i = 0; i < errors.rows(); ++i) errors(i, i) -= 1;
  return errors;
}

void repair(const Geometry& geometry, const Table<double>& errors, double bias, Inverse& inverse,
            Workers& workers) {
  Table<double> shifts(errors.rows(), errors.rows());
  if (bias <= 0) {
    shifts = product(view(errors), geometry.gram_inverse, workers);
  } else {
    workers.for_each(errors.rows(), [&](std::size_t row, std::size_t) {
      Lasso lasso(geometry.gram);
      lasso.solve(errors.row(row), bias);
      std::ranges::copy(lasso.solution(), shifts.data(row));
    });
  }
  const Table<double> change = product(view(geometry.topics), shifts.transposed(), workers);
  workers.for_ranges(change.rows(), kWordsInTask,
                     [&](std::size_t begin, std::size_t end, std::size_t) {
                       for (std::size_t w = begin; w < end; ++w) {
                         for (std::size_t j = 0; j < change.columns(); ++j) {
                           inverse.matrix(w, j) -= geometry.inverse_weights[w] * change(w, j);
                         }
                       }
                     });
}

}  // namespace

std::vector<double> image_norms(const Table<double>& topics, const Table<double>& rows,
                                Workers& workers) {
  const Table<double> images = product(view(topics), rows.transposed(), workers);
  std::vector<double> norms(images.columns());
  for (std::size_t w = 0; w < images.rows(); ++w) {
    std::ranges::transform(norms, images.row(w), norms.begin(),
                           [](double sum, double x) { return sum + std::abs(x); });
  }
  return norms;
}

void certify(const Geometry& geometry, Inverse& inverse, Workers& workers) {
  constexpr int kMostRepairs = 5;  // Each gains the digits that G's condition leaves.
  for (int repairs = 0;; ++repairs) {
    const Table<double> errors = errors_of(geometry, inverse, workers);
    inverse.upper = largest_in_columns(inverse.matrix);
    inverse.bias = std::ranges::max(largest_in_columns(errors));
    const double rounding = kRoundingUnits * kEpsilon * std::ranges::max(inverse.upper);
    if (inverse.bias <= inverse.delta + rounding) break;
    if (repairs == kMostRepairs) {
      throw Error(ErrorCode::kDependentTopics,
                  "the topics are too nearly dependent for this delta; raise it, or merge them "
                  "with `merge()`",
                  "delta");
    }
    repair(geometry, errors, inverse.delta - (kRepairMargin * rounding), inverse, workers);
  }

  const std::size_t k = geometry.topic_count();
  const auto terms = static_cast<double>(geometry.topics.rows() + k);
  const auto norms = image_norms(geometry.topics, inverse.witnesses, workers);
  inverse.lower.resize(k);
  for (std::size_t i = 0; i < k; ++i) {
    const double size = one_norm(inverse.witnesses.row(i));
    // Rounding moves no sum by more than this, so the quotient errs on the safe side.
    const double slack = terms * kEpsilon * size;
    const double objective = inverse.witnesses(i, i) - (inverse.delta * size) - slack;
    inverse.lower[i] = objective > 0 ? objective / (norms[i] + slack) : 0;
  }
}

}  // namespace killick
