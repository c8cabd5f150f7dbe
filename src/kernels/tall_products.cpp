#include <algorithm>

#include "kernels/dense.h"
#include "kernels/dispatch.h"

namespace killick {
namespace {

constexpr std::size_t kTileRows = 192;
constexpr std::size_t kMostPartialSums = 32;

void add_tile_product(Columns<const float> a, std::size_t begin, std::size_t end, const Matrix& b,
                      float scale, float* c, std::size_t c_stride) {
  kernels::active().multiply({.rows = end - begin,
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

}  // namespace

void add_product(Columns<const float> a, const Matrix& b, float scale, Matrix& c,
                 Workers& workers) {
  workers.for_ranges(a.rows, kTileRows, [&](std::size_t begin, std::size_t end, std::size_t) {
    add_tile_product(a, begin, end, b, scale, c.data(begin), c.stride());
  });
}

Matrix product(Columns<const float> a, const Matrix& b, Workers& workers) {
  Matrix c(a.rows, b.columns());
  add_product(a, b, 1, c, workers);
  return c;
}

void multiply_in_place(Matrix& a, const Matrix& b, Workers& workers) {
  workers.for_ranges(a.rows(), kTileRows, [&](std::size_t begin, std::size_t end, std::size_t) {
    Matrix tile(end - begin, b.columns());
    add_tile_product(view(a, 0, b.rows()), begin, end, b, 1, tile.data(), tile.stride());
    for (std::size_t i = begin; i < end; ++i) std::ranges::copy(tile.row(i - begin), a.data(i));
  });
}

Matrix scale_rows(Matrix a, const std::vector<double>& scales, Workers& workers) {
  workers.for_ranges(a.rows(), 4 * kTileRows, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto scale = static_cast<float>(scales[i]);
      for (float& x : a.row(i)) x *= scale;
    }
  });
  return a;
}

std::vector<double> column_sums(const Matrix& a) {
  std::vector<double> sums(a.columns());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    std::ranges::transform(sums, a.row(i), sums.begin(), std::plus{});
  }
  return sums;
}

Table<double> inner_products(Columns<const float> a, Columns<const float> b, Workers& workers) {
  constexpr std::size_t kDepth = 64;  // Rows that stay in the cache while their columns are swept.
  const std::size_t grain = std::max(4 * kTileRows, (a.rows / kMostPartialSums) + 1);
  std::vector<Matrix> partial((a.rows + grain - 1) / grain);
  workers.for_ranges(a.rows, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    Matrix& sum = partial[begin / grain] = Matrix(a.count, b.count);
    for (std::size_t first = begin; first < end; first += kDepth) {
      kernels::active().multiply({.rows = a.count,
                                  .depth = std::min(kDepth, end - first),
                                  .columns = b.count,
                                  .a = a.data + (first * a.stride),
                                  .a_row_step = 1,
                                  .a_depth_step = a.stride,
                                  .b = b.data + (first * b.stride),
                                  .b_stride = b.stride,
                                  .c = sum.data(),
                                  .c_stride = sum.stride(),
                                  .scale = 1});
    }
  });
  Table<double> total(a.count, b.count);
  for (const Matrix& sum : partial) {
    for (std::size_t i = 0; i < a.count * total.stride(); ++i) total.data()[i] += sum.data()[i];
  }
  return total;
}

}  // namespace killick
