#pragma once

#include <cstdint>
#include <vector>

#include "kernels/kernels.h"
#include "killick/passes.h"

namespace killick {

/// Says how a document's terms, times a factor, are rounded and added to the rows of its words. The
/// dither comes from the document's key, so every runner rounds a term the same way.
inline kernels::Scatter rows_in(WordSums& sums, const std::vector<float>& units, double factor,
                                std::uint64_t key) {
  return {.source = nullptr,
          .source_stride = 0,
          .columns = sums.columns(),
          .units = units.data(),
          .factor = static_cast<float>(factor),
          .dither = static_cast<float>(key >> 41U) * 0x1p-23F,  // The top 23 bits, in [0, 1).
          .target = sums.data(),
          .target_stride = sums.stride()};
}

}  // namespace killick
