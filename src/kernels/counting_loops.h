// What counting words needs of vectors. Only loops.cpp may include this.
#pragma once

#include "kernels/vector.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

// Ranks the values of Width vectors at a time, then fewer.
template <std::size_t Width = 4>
void rank_from(const std::uint32_t* values, std::size_t size, std::size_t first,
               std::uint32_t* ranks) {
  for (; (first / kLanes) + Width <= vectors_in(size); first += Width * kLanes) {
    Ints own[Width];
    Ints below[Width] = {};
    __builtin_memcpy(own, values + first, sizeof own);
    for (std::size_t i = 0; i < size; ++i) {
      const auto other = static_cast<std::int32_t>(values[i]);
      for (std::size_t j = 0; j < Width; ++j) below[j] = own[j] > other ? below[j] + 1 : below[j];
    }
    __builtin_memcpy(ranks + first, below, sizeof below);
  }
  if constexpr (Width > 1) rank_from<Width - 1>(values, size, first, ranks);
}

inline void rank(const std::uint32_t* values, std::size_t size, std::uint32_t* ranks) {
  rank_from(values, size, 0, ranks);
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
