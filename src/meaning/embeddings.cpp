#include "killick/embeddings.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "kernels/sums.h"
#include "killick/error.h"

namespace killick {

Embeddings::Embeddings(std::variant<const float*, const double*> values, std::size_t rows,
                       std::size_t dimensions)
    : values_(values), rows_(rows), dimensions_(dimensions) {
  if (dimensions < 2 || dimensions > kMaxDimensions) {
    throw Error("an embedding must have from 2 to 16,384 dimensions, not " +
                std::to_string(dimensions) + "; give an array with a row for each document");
  }
}

bool Embeddings::read(std::size_t row, std::span<float> direction) const {
  const auto read_from = [&](const auto* all) {
    const auto* own = all + (row * dimensions_);
    const double length = std::sqrt(sum_of_products<double>(own, own, dimensions_));
    if (!std::isfinite(length)) {
      throw Error("row " + std::to_string(row) +
                  " of the embeddings, counted from 0, holds NaN or infinity; encode that document "
                  "again, or give it zeros to use its words alone");
    }
    const double scale = length > 0 ? 1 / length : 0;
    std::transform(own, own + dimensions_, direction.begin(),
                   [&](double x) { return static_cast<float>(x * scale); });
    return length > 0;
  };
  return std::visit(read_from, values_);
}

void Embeddings::check_rows(std::size_t documents) const {
  if (rows_ == documents) return;
  throw Error("the embeddings have " + std::to_string(rows_) + " rows for " +
              std::to_string(documents) + " documents; give one row for each, in the same order");
}

}  // namespace killick
