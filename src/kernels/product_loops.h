// Products of dense rows, and of a document with a table. Only loops.cpp may include this.
#pragma once

#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

constexpr std::size_t kPrefetchWords = 8;

inline const Floats* row_of(const WordRows& table, std::size_t word) {
  return vectors(table.values + (word * table.stride));
}

inline void prefetch_row(const void* row, std::size_t columns) {
  for (std::size_t byte = 0; byte < 4 * columns; byte += 64) {
    __builtin_prefetch(static_cast<const char*>(row) + byte);
  }
}

// A Rows × Width block of C stays in registers for the whole depth.
template <std::size_t Rows, std::size_t Width, class T>
void multiply_block(const Product<T>& p, std::size_t row, std::size_t vector) {
  decltype(+*vectors(p.c)) block[Rows][Width] = {};
  const T* a = p.a + (row * p.a_row_step);
  for (std::size_t depth = 0; depth < p.depth; ++depth, a += p.a_depth_step) {
    const auto* b = vectors(p.b + (depth * p.b_stride)) + vector;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Rows; ++i) {
#pragma GCC unroll 4
      for (std::size_t j = 0; j < Width; ++j) block[i][j] += a[i * p.a_row_step] * b[j];
    }
  }
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Rows; ++i) {
    auto* c = vectors(p.c + ((row + i) * p.c_stride)) + vector;
#pragma GCC unroll 4
    for (std::size_t j = 0; j < Width; ++j) c[j] += p.scale * block[i][j];
  }
}

template <std::size_t Rows, std::size_t Width, class T>
void multiply_strip(const Product<T>& p, std::size_t vector) {
  std::size_t row = 0;
  for (; row + Rows <= p.rows; row += Rows) multiply_block<Rows, Width>(p, row, vector);
  for (; row + 4 <= p.rows; row += 4) multiply_block<4, Width>(p, row, vector);
  for (; row < p.rows; ++row) multiply_block<1, Width>(p, row, vector);
}

template <class T>
void multiply(const Product<T>& p) {
  constexpr std::size_t kRows = kRegisters == 32 ? 8 : 6;
  const std::size_t width = vectors_in(p.columns * sizeof(T) / sizeof(float));
  std::size_t vector = 0;
  for (; vector + 2 <= width; vector += 2) multiply_strip<kRows, 2>(p, vector);
  if (vector < width) multiply_strip<8, 1>(p, vector);
}

inline void dot_rows(const WordRows& table, std::size_t rows, const float* vector, float* out) {
  const std::size_t width = vectors_in(table.columns);
  for (std::size_t i = 0; i < rows; ++i) {
    Floats dot = {};
    for (std::size_t j = 0; j < width; ++j) dot += row_of(table, i)[j] * vectors(vector)[j];
    out[i] = sum(dot);
  }
}

// Sums Width vectors of each row in registers. A narrow sum is kept in two parts, so that one
// addition need not wait for the last.
template <std::size_t Width>
void gather_strip(const Document document, const WordRows table, std::size_t first, float* out) {
  constexpr std::size_t kParts = Width <= 4 ? 2 : 1;
  Floats sums[kParts][Width] = {};
  const auto add = [&](Floats* part, std::size_t i) {
    const Floats* row = row_of(table, document.words[i]) + first;
#pragma GCC unroll 16
    for (std::size_t j = 0; j < Width; ++j) part[j] += document.counts[i] * row[j];
  };
  std::size_t i = 0;
  for (; i + kParts <= document.size; i += kParts) {
    for (std::size_t part = 0; part < kParts; ++part) add(sums[part], i + part);
  }
  if (i < document.size) add(sums[0], i);
#pragma GCC unroll 16
  for (std::size_t j = 0; j < Width; ++j) {
    vectors(out)[first + j] = kParts == 2 ? sums[0][j] + sums[kParts - 1][j] : sums[0][j];
  }
}

template <std::size_t Width = 14>
void gather_from(const Document& document, const WordRows& table, std::size_t first, float* out) {
  for (; first + Width <= vectors_in(table.columns); first += Width) {
    gather_strip<Width>(document, table, first, out);
  }
  if constexpr (Width > 1) gather_from<Width - 1>(document, table, first, out);
}

inline void gather(const Document& document, const WordRows& table, float* out) {
  gather_from(document, table, 0, out);
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
