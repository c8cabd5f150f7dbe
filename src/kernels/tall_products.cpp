#include <algorithm>

#include "kernels/dense.h"
#include "kernels/dispatch.h"

namespace killick {
namespace {

constexpr std::size_t kTileRows = 192;
constexpr std::size_t kMostPartialSums = 32;

constexpr std::size_t kDepth = 64;  // Rows that stay in the cache while their columns are swept.

void multiply(const kernels::Product<float>& p) { kernels::active().multiply(p); }
void multiply(const kernels::Product<double>& p) { kernels::active().multiply_doubles(p); }

template <class T>
void add_tile_product(Columns<const T> a, std::size_t begin, std::size_t end, const Table<T>& b,
                      T scale, T* c, std::size_t c_stride) {
  multiply(kernels::Product<T>{.rows = end - begin,
                               .depth = a.count,
                               .columns = b.columns(),
                               .a = a.data + (begin * a.stride),
                               .a_row_step = a.stride,
                               .a_depth_step = 1,
                               .b = b.data(),
                               .b_stride = b.stride(),
                               .c = c,
                               .c_stride = c_stride,
                               .scale = scale});
}

template <class T>
void add_inner_products(Columns<const T> a, Columns<const T> b, std::size_t begin, std::size_t end,
                        T* c, std::size_t c_stride) {
  for (std::size_t first = begin; first < end; first += kDepth) {
    multiply(kernels::Product<T>{.rows = a.count,
                                 .depth = std::min(kDepth, end - first),
                                 .columns = b.count,
                                 .a = a.data + (first * a.stride),
                                 .a_row_step = 1,
                                 .a_depth_step = a.stride,
                                 .b = b.data + (first * b.stride),
                                 .b_stride = b.stride,
                                 .c = c,
                                 .c_stride = c_stride,
                                 .scale = 1});
  }
}

template <class T>
void scale_rows_into(const Table<T>& a, const std::vector<double>& scales, Table<T>& out,
                     Workers& workers) {
  workers.for_ranges(
      a.rows(), 16 * kTileRows, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t i = begin; i < end; ++i) {
          std::ranges::transform(a.row(i), out.data(i),
                                 [scale = static_cast<T>(scales[i])](T x) { return x * scale; });
        }
      });
}

}  // namespace

void add_product(Columns<const float> a, const Matrix& b, float scale, Matrix& c,
                 Workers& workers) {
  workers.for_ranges(a.rows, kTileRows, [&](std::size_t begin, std::size_t end, std::size_t) {
    add_tile_product(a, begin, end, b, scale, c.data(begin), c.stride());
  });
}

template <class T>
Table<T> product(Columns<const T> a, const Table<T>& b, Workers& workers) {
  Table<T> c(a.rows, b.columns());
  workers.for_ranges(a.rows, kTileRows, [&](std::size_t begin, std::size_t end, std::size_t) {
    add_tile_product(a, begin, end, b, T{1}, c.data(begin), c.stride());
  });
  return c;
}

void multiply_in_place(Matrix& a, const Matrix& b, Workers& workers) {
  workers.for_ranges(a.rows(), kTileRows, [&](std::size_t begin, std::size_t end, std::size_t) {
    Matrix tile(end - begin, b.columns());
    add_tile_product(view(a, 0, b.rows()), begin, end, b, 1.0F, tile.data(), tile.stride());
    for (std::size_t i = begin; i < end; ++i) std::ranges::copy(tile.row(i - begin), a.data(i));
  });
}

template <class T>
Table<T> scale_rows(const Table<T>& a, const std::vector<double>& scales, Workers& workers) {
  Table<T> scaled(a.rows(), a.columns());
  scale_rows_into(a, scales, scaled, workers);
  return scaled;
}

template <class T>
Table<T> scale_rows(Table<T>&& a, const std::vector<double>& scales, Workers& workers) {
  scale_rows_into(a, scales, a, workers);
  return std::move(a);
}

std::vector<double> column_sums(const Matrix& a) {
  std::vector<double> sums(a.columns());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    std::ranges::transform(sums, a.row(i), sums.begin(), std::plus{});
  }
  return sums;
}

template <class T>
Table<double> inner_products(Columns<const T> a, Columns<const T> b, Workers& workers) {
  const std::size_t grain = std::max(4 * kTileRows, (a.rows / kMostPartialSums) + 1);
  std::vector<Table<T>> partial((a.rows + grain - 1) / grain);
  workers.for_ranges(a.rows, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    Table<T>& sum = partial[begin / grain] = Table<T>(a.count, b.count);
    add_inner_products(a, b, begin, end, sum.data(), sum.stride());
  });
  Table<double> total(a.count, b.count);
  for (const Table<T>& sum : partial) {
    for (std::size_t i = 0; i < a.count * total.stride(); ++i) total.data()[i] += sum.data()[i];
  }
  return total;
}

template <class T>
void add_upper_gram(Columns<const T> a, Table<T>& sum) {
  constexpr std::size_t kStrip = Table<T>::kRowAlignment;
  for (std::size_t begin = 0; begin < a.rows; begin += kDepth) {
    for (std::size_t first = 0; first < a.count; first += kStrip) {
      Columns<const T> left = a;
      left.count = std::min(a.count, first + kStrip);
      Columns<const T> strip = a;
      strip.data += first;
      strip.count = left.count - first;
      add_inner_products(left, strip, begin, std::min(a.rows, begin + kDepth), sum.data() + first,
                         sum.stride());
    }
  }
}

void symmetrise(Table<double>& matrix) {
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    for (std::size_t j = 0; j < i; ++j) matrix(i, j) = matrix(j, i);
  }
}

template Matrix product(Columns<const float>, const Matrix&, Workers&);
template Table<double> product(Columns<const double>, const Table<double>&, Workers&);
template Matrix scale_rows(const Matrix&, const std::vector<double>&, Workers&);
template Matrix scale_rows(Matrix&&, const std::vector<double>&, Workers&);
template Table<double> scale_rows(const Table<double>&, const std::vector<double>&, Workers&);
template Table<double> scale_rows(Table<double>&&, const std::vector<double>&, Workers&);
template Table<double> inner_products(Columns<const float>, Columns<const float>, Workers&);
template Table<double> inner_products(Columns<const double>, Columns<const double>, Workers&);
template void add_upper_gram(Columns<const float>, Matrix&);
template void add_upper_gram(Columns<const double>, Table<double>&);

}  // namespace killick
