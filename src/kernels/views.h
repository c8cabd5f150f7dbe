// The library's containers as the kernels see them.
#pragma once

#include <cstddef>

#include "kernels/kernels.h"
#include "killick/counts.h"
#include "killick/table.h"

namespace killick::kernels {

inline WordRows rows_of(const Matrix& table, std::size_t first = 0) {
  return {.values = table.data(first), .columns = table.columns(), .stride = table.stride()};
}

inline Document document_of(const Counts& counts, std::size_t row) {
  const auto words = counts.words(row);
  return {.words = words.data(), .counts = counts.counts(row).data(), .size = words.size()};
}

}  // namespace killick::kernels
