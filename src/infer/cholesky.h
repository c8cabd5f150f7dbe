// The inverse W = L⁻¹ of the Cholesky factor of a Gram matrix M = LLᵀ, so that M⁻¹ = WᵀW.
//
// Elimination turns [M | I] into [Lᵀ | W], a panel of rows at a time. The rows of W combine the
// vectors behind M into an orthonormal basis, as Gram–Schmidt would. A vector that the earlier ones
// already span is passed over, and gets a row of zeros.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// Serves one thread, and keeps its memory from one matrix to the next.
class Cholesky {
 public:
  /// Reads the upper triangle, and returns whether no vector was passed over. That happens to one
  /// with under `least_pivot` of its squared length left. It calls `poll` after each panel.
  bool factor(const Table<double>& gram, double least_pivot, const std::function<void()>& poll);

  /// Row i of W, up to the diagonal.
  [[nodiscard]] std::span<const double> row(std::size_t i) const {
    return {rows_.data(i) + Matrix::padded(rows_.rows()), i + 1};
  }

  /// M⁻¹
  [[nodiscard]] Table<double> inverse(Workers& workers) const;

 private:
  void eliminate(std::size_t begin, std::size_t end, std::size_t from, std::size_t to);

  Table<double> rows_;  // [Lᵀ | W]
};

/// The inverse of a Gram matrix, or an empty table if it is singular.
Table<double> inverse_of_gram(const Table<double>& gram, Workers& workers);

}  // namespace killick
