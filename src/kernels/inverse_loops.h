// The pass over the words in one step of the inverse's solver, and products with a sketch of the
// topics; infer/inverse_lanes.h and sketch.h have the mathematics. Only loops.cpp may include this.
#pragma once

#include "kernels/product_loops.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

inline Floats clip(Floats x) { return min(max(x, splat(-1)), splat(1)); }

constexpr std::size_t kVectorsInLanes = kInverseLanes / kLanes;

// Adds value · source to each entry's row of the table. A whole group is read first, because some
// processors start no load until they know where every earlier store goes.
inline void add_to_rows(const SparseEntry* group, const SparseEntry* end,
                        const Floats (&source)[kVectorsInLanes], float* table) {
  for (; group != end; group += kSparseGroup) {
    Floats* rows[kSparseGroup];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kSparseGroup; ++i) {
      rows[i] = vectors(table) + (group[i].topic * kVectorsInLanes);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kSparseGroup; ++i) {
      const float value = group[i].value;
      for (std::size_t j = 0; j < kVectorsInLanes; ++j) rows[i][j] += value * source[j];
    }
  }
}

inline void add_sparse_products(const SparseRows& sketch, const Occurrence* occurrences,
                                std::size_t count, const float* weights, float* sums) {
  for (std::size_t i = 0; i < count; ++i) {
    if (i + kPrefetchWords < count) {
      const Occurrence next = occurrences[i + kPrefetchWords];
      prefetch_row(sketch.entries + next.entry, 6 * kInverseLanes);
      prefetch_row(weights + (next.word * kInverseLanes), kInverseLanes);
    }
    const std::size_t word = occurrences[i].word;
    const SparseEntry* entry = sketch.entries + occurrences[i].entry;
    Floats scaled[kVectorsInLanes];
    for (std::size_t j = 0; j < kVectorsInLanes; ++j) {
      scaled[j] = entry->value * vectors(weights)[(word * kVectorsInLanes) + j];
    }
    add_to_rows(entry - (occurrences[i].entry % kSparseGroup),
                sketch.entries + sketch.starts[word + 1], scaled, sums);
  }
}

// tile = Cx for some words.
inline void find_images(const InverseStep& s, std::size_t first, std::size_t words, float* tile) {
  if (s.mixtures.values != nullptr) {
    for (std::size_t i = 0; i < words * kVectorsInLanes; ++i) vectors(tile)[i] = Floats{};
    multiply<float>({.rows = words,
                     .depth = s.mixtures.columns,
                     .columns = kInverseLanes,
                     .a = s.mixtures.values + (first * s.mixtures.stride),
                     .a_row_step = s.mixtures.stride,
                     .a_depth_step = 1,
                     .b = s.dual,
                     .b_stride = kInverseLanes,
                     .c = tile,
                     .c_stride = kInverseLanes,
                     .scale = 1});
    return;
  }
  for (std::size_t i = 0; i < words; ++i) {
    Floats parts[kVectorsInLanes][4] = {};
    const SparseEntry* end = s.sketch.entries + s.sketch.starts[first + i + 1];
    for (const SparseEntry* group = s.sketch.entries + s.sketch.starts[first + i]; group != end;
         group += kSparseGroup) {
#pragma GCC unroll 8
      for (std::size_t part = 0; part < kSparseGroup; ++part) {
        const Floats* row = vectors(s.dual) + (group[part].topic * kVectorsInLanes);
        for (std::size_t j = 0; j < kVectorsInLanes; ++j) {
          parts[j][part % 4] += group[part].value * row[j];
        }
      }
    }
    for (std::size_t j = 0; j < kVectorsInLanes; ++j) {
      vectors(tile)[(i * kVectorsInLanes) + j] =
          (parts[j][0] + parts[j][1]) + (parts[j][2] + parts[j][3]);
    }
  }
}

// moments += Cᵀ tile for some words.
inline void add_moments(const InverseStep& s, std::size_t first, std::size_t words,
                        const float* tile) {
  if (s.mixtures.values != nullptr) {
    multiply<float>({.rows = s.mixtures.columns,
                     .depth = words,
                     .columns = kInverseLanes,
                     .a = s.mixtures.values + (first * s.mixtures.stride),
                     .a_row_step = 1,
                     .a_depth_step = s.mixtures.stride,
                     .b = tile,
                     .b_stride = kInverseLanes,
                     .c = s.moments,
                     .c_stride = kInverseLanes,
                     .scale = 1});
    return;
  }
  float* moments = s.moments;
  for (std::size_t i = 0; i < words; ++i) {
    Floats source[kVectorsInLanes];
    for (std::size_t j = 0; j < kVectorsInLanes; ++j) {
      source[j] = vectors(tile)[(i * kVectorsInLanes) + j];
    }
    add_to_rows(s.sketch.entries + s.sketch.starts[first + i],
                s.sketch.entries + s.sketch.starts[first + i + 1], source, moments);
  }
}

// Both products use a tile of C while it is in the cache, so C is read from memory once.
inline void inverse_step(const InverseStep& s) {
  constexpr std::size_t kTile = 48;
  constexpr std::size_t kWidth = kVectorsInLanes;
  alignas(64) float tile[kTile * kInverseLanes];
  Floats largest[kWidth] = {};
  Floats norm[kWidth] = {};
  for (std::size_t j = 0; j < s.mixtures.columns * kWidth; ++j) vectors(s.moments)[j] = Floats{};

  for (std::size_t first = 0; first < s.words; first += kTile) {
    const std::size_t words = s.words - first < kTile ? s.words - first : kTile;
    find_images(s, first, words, tile);
    Floats tile_norm[kWidth] = {};
    for (std::size_t i = 0; i < words; ++i) {
      const float weight = s.weights[first + i];
      for (std::size_t j = 0; j < kWidth; ++j) {
        const std::size_t at = ((first + i) * kWidth) + j;
        Floats& image = vectors(tile)[(i * kWidth) + j];
        Floats& state = vectors(s.state)[at];
        const Floats boxed = clip(state);
        const Floats step = image + (boxed - state);
        tile_norm[j] += weight * abs(image);
        largest[j] = max(largest[j], abs(boxed + step));
        if (s.feasible != nullptr) vectors(s.feasible)[at] = boxed + step;
        state += s.relaxation * step;
        image = weight * (state - (2.0F * clip(state)));
      }
    }
    for (std::size_t j = 0; j < kWidth; ++j) norm[j] += tile_norm[j];
    add_moments(s, first, words, tile);
  }
  for (std::size_t j = 0; j < kWidth; ++j) {
    vectors(s.largest)[j] = largest[j];
    vectors(s.norm)[j] = norm[j];
  }
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
