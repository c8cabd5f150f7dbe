// The pass over the words in one step of the inverse's solver; infer/inverse_lanes.h has the
// mathematics. Only loops.cpp may include this.
#pragma once

#include "kernels/product_loops.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

inline Floats clip(Floats x) { return min(max(x, splat(-1)), splat(1)); }

// Both products use a tile of C while it is in the cache, so C is read from memory once.
inline void inverse_step(const InverseStep& s) {
  constexpr std::size_t kTile = 48;
  constexpr std::size_t kWidth = kInverseLanes / kLanes;
  alignas(64) float tile[kTile * kInverseLanes];
  Floats largest[kWidth] = {};
  Floats norm[kWidth] = {};
  for (std::size_t j = 0; j < s.mixtures.columns * kWidth; ++j) vectors(s.moments)[j] = Floats{};

  for (std::size_t first = 0; first < s.words; first += kTile) {
    const std::size_t words = s.words - first < kTile ? s.words - first : kTile;
    const float* mixtures = s.mixtures.values + (first * s.mixtures.stride);
    for (std::size_t i = 0; i < words * kWidth; ++i) vectors(tile)[i] = Floats{};
    multiply<float>({.rows = words,
                     .depth = s.mixtures.columns,
                     .columns = kInverseLanes,
                     .a = mixtures,
                     .a_row_step = s.mixtures.stride,
                     .a_depth_step = 1,
                     .b = s.dual,
                     .b_stride = kInverseLanes,
                     .c = tile,
                     .c_stride = kInverseLanes,
                     .scale = 1});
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
    multiply<float>({.rows = s.mixtures.columns,
                     .depth = words,
                     .columns = kInverseLanes,
                     .a = mixtures,
                     .a_row_step = 1,
                     .a_depth_step = s.mixtures.stride,
                     .b = tile,
                     .b_stride = kInverseLanes,
                     .c = s.moments,
                     .c_stride = kInverseLanes,
                     .scale = 1});
  }
  for (std::size_t j = 0; j < kWidth; ++j) {
    vectors(s.largest)[j] = largest[j];
    vectors(s.norm)[j] = norm[j];
  }
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
