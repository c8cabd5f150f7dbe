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
template <std::size_t Rows, std::size_t Width>
void multiply_block(const Product& p, std::size_t row, std::size_t vector) {
  Floats block[Rows][Width] = {};
  const float* a = p.a + (row * p.a_row_step);
  for (std::size_t depth = 0; depth < p.depth; ++depth, a += p.a_depth_step) {
    const Floats* b = vectors(p.b + (depth * p.b_stride)) + vector;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Rows; ++i) {
#pragma GCC unroll 4
      for (std::size_t j = 0; j < Width; ++j) block[i][j] += a[i * p.a_row_step] * b[j];
    }
  }
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Rows; ++i) {
    Floats* c = vectors(p.c + ((row + i) * p.c_stride)) + vector;
#pragma GCC unroll 4
    for (std::size_t j = 0; j < Width; ++j) c[j] += p.scale * block[i][j];
  }
}

template <std::size_t Rows, std::size_t Width>
void multiply_strip(const Product& p, std::size_t vector) {
  std::size_t row = 0;
  for (; row + Rows <= p.rows; row += Rows) multiply_block<Rows, Width>(p, row, vector);
  for (; row + 4 <= p.rows; row += 4) multiply_block<4, Width>(p, row, vector);
  for (; row < p.rows; ++row) multiply_block<1, Width>(p, row, vector);
}

inline void multiply(const Product& p) {
  constexpr std::size_t kRows = kLanes == 16 ? 8 : 6;  // AVX-512 has twice the registers.
  const std::size_t width = vectors_in(p.columns);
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

inline void gather(const Document& document, const WordRows& table, float* out) {
  constexpr std::size_t kLine = 16 / kLanes;
  for (std::size_t first = 0; first < vectors_in(table.columns); first += kLine) {
    Floats even[kLine] = {};
    Floats odd[kLine] = {};
    const auto add = [&](Floats* line, std::size_t i) {
      const Floats* row = row_of(table, document.words[i]) + first;
      for (std::size_t j = 0; j < kLine; ++j) line[j] += document.counts[i] * row[j];
    };
    std::size_t i = 0;
    for (; i + 2 <= document.size; i += 2) {
      add(even, i);
      add(odd, i + 1);
    }
    if (i < document.size) add(even, i);
    for (std::size_t j = 0; j < kLine; ++j) vectors(out)[first + j] = even[j] + odd[j];
  }
}

// FixedWidth, unless zero, lets the compiler drop the inner loop.
template <std::size_t FixedWidth>
void scatter_rows(const Document document, const Scatter s) {
  const std::size_t width = FixedWidth > 0 ? FixedWidth : vectors_in(s.columns);
  const Floats dither = splat(s.dither);
  for (std::size_t i = 0; i < document.size; ++i) {
    if (FixedWidth == 0 && i + kPrefetchWords < document.size) {
      prefetch_row(s.target + (document.words[i + kPrefetchWords] * s.target_stride), s.columns);
    }
    const std::size_t word = document.words[i];
    const float scale = s.factor * document.counts[i] * s.units[word];
    const Floats* source = vectors(s.source + (i * s.source_stride));
    Words* target = vectors(s.target + (word * s.target_stride));
    for (std::size_t j = 0; j < width; ++j) {
      const Floats term = scale * source[j];
      const Ints whole = __builtin_convertvector(term + with_sign_of(dither, term), Ints);
      target[j] += __builtin_convertvector(whole, Words);
    }
  }
}

inline void scatter(const Document& document, const Scatter& s) {
  if (s.target_stride == 16) {
    scatter_rows<16 / kLanes>(document, s);
  } else {
    scatter_rows<0>(document, s);
  }
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
