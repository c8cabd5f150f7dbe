// Finds the few largest of many scores. Only loops.cpp may include this.
#pragma once

#include "kernels/vector.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

// A score that at least `count` reach, and few more: the count-th largest of the maxima of
// interleaved runs.
inline Floats bar_for(const Floats* scores, std::size_t width, std::size_t count) {
  constexpr std::size_t kRuns = 32;
  constexpr std::size_t kVectors = kRuns / kLanes;
  const Floats lowest = splat(-__FLT_MAX__);
  Floats maxima[kVectors];
  for (Floats& one : maxima) one = lowest;
  for (std::size_t j = 0; j + kVectors <= width; j += kVectors) {
    for (std::size_t i = 0; i < kVectors; ++i) maxima[i] = max(maxima[i], scores[j + i]);
  }
  Ints reached[kVectors] = {};
  for (std::size_t run = 0; run < kRuns; ++run) {
    const Floats other = splat(maxima[run / kLanes][run % kLanes]);
    for (std::size_t i = 0; i < kVectors; ++i) reached[i] -= other >= maxima[i];
  }
  Floats bars = lowest;
  for (std::size_t i = 0; i < kVectors; ++i) {
    bars = max(bars, reached[i] >= static_cast<std::int32_t>(count) ? maxima[i] : lowest);
  }
  float bar = bars[0];
  for (std::size_t lane = 1; lane < kLanes; ++lane) bar = bars[lane] > bar ? bars[lane] : bar;
  return splat(bar);
}

// Of equals, the last.
inline std::size_t worst_of(const float* scores, const std::uint32_t* chosen, std::size_t count) {
  std::size_t worst = 0;
  float least = scores[chosen[0]];
  for (std::size_t i = 1; i < count; ++i) {
    const float score = scores[chosen[i]];
    worst = score <= least ? i : worst;
    least = score < least ? score : least;
  }
  return worst;
}

inline void choose_largest(const float* scores, std::size_t size, std::size_t count,
                           std::uint32_t* chosen) {
  const std::size_t width = vectors_in(size);
  const Floats bar = bar_for(vectors(scores), width, count);
  std::size_t found = 0;
  Ints places = lane_numbers();
  for (std::size_t j = 0; j < width; ++j, places += static_cast<std::int32_t>(kLanes)) {
    const unsigned lanes = kAllLanes & ~lanes_above(bar, vectors(scores)[j]);
    pack_lanes(places, lanes, chosen + found);
    found += count_of(lanes);
  }
  // Each of the rest displaces the worst so far, if it is better.
  std::size_t worst = worst_of(scores, chosen, count);
  for (std::size_t next = count; next < found; ++next) {
    if (scores[chosen[next]] <= scores[chosen[worst]]) continue;
    for (std::size_t i = worst; i + 1 < count; ++i) chosen[i] = chosen[i + 1];
    chosen[count - 1] = chosen[next];
    worst = worst_of(scores, chosen, count);
  }
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
