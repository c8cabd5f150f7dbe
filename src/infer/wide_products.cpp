#include "infer/wide_products.h"

#include <algorithm>
#include <type_traits>

#include "kernels/dispatch.h"

namespace killick {
namespace {

// Two tiles and their product stay in the second-level cache.
constexpr std::size_t kWidth = 128;
constexpr std::size_t kDepth = 96;

// A compact copy, since rows that are a power of two apart would evict one another.
template <class T>
void copy_tile(Columns<const T> from, std::size_t row, std::size_t column, Table<T>& tile) {
  const std::size_t width = Table<T>::padded(std::min(kWidth, from.count - column));
  for (std::size_t i = row; i < std::min(from.rows, row + kDepth); ++i) {
    std::copy_n(from.data + (i * from.stride) + column, width, tile.data(i - row));
  }
}

template <class T>
Table<T> products_of(Columns<const T> a, Columns<const T> b, bool upper_only, Workers& workers) {
  Table<T> result(a.count, b.count);
  const std::size_t across = (b.count + kWidth - 1) / kWidth;
  const std::size_t down = (a.count + kWidth - 1) / kWidth;
  workers.for_each(down * across, [&](std::size_t task, std::size_t) {
    const std::size_t a_column = task / across * kWidth;
    const std::size_t b_column = task % across * kWidth;
    if (upper_only && b_column < a_column) return;
    Table<T> left(kDepth, kWidth + Table<T>::kRowAlignment);
    Table<T> right = left;
    for (std::size_t word = 0; word < a.rows; word += kDepth) {
      copy_tile(a, word, a_column, left);
      copy_tile(b, word, b_column, right);
      const kernels::Product<T> product{.rows = std::min(kWidth, a.count - a_column),
                                        .depth = std::min(kDepth, a.rows - word),
                                        .columns = std::min(kWidth, b.count - b_column),
                                        .a = left.data(),
                                        .a_row_step = 1,
                                        .a_depth_step = left.stride(),
                                        .b = right.data(),
                                        .b_stride = right.stride(),
                                        .c = result.data(a_column) + b_column,
                                        .c_stride = result.stride(),
                                        .scale = 1};
      if constexpr (std::is_same_v<T, float>) {
        kernels::active().multiply(product);
      } else {
        kernels::active().multiply_doubles(product);
      }
    }
  });
  return result;
}

}  // namespace

template <class T>
Table<T> gram_of(Columns<const T> a, Workers& workers) {
  Table<T> gram = products_of(a, a, true, workers);
  for (std::size_t i = 0; i < gram.rows(); ++i) {
    for (std::size_t j = 0; j < i; ++j) gram(i, j) = gram(j, i);
  }
  return gram;
}

Table<double> cross_products(Columns<const double> a, Columns<const double> b, Workers& workers) {
  return products_of(a, b, false, workers);
}

template Matrix gram_of(Columns<const float>, Workers&);
template Table<double> gram_of(Columns<const double>, Workers&);

}  // namespace killick
