// Writes sums as slices that can be added without knowing what they mean (killick/remote.h).
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "killick/remote.h"

namespace killick {

/// The first byte of a slice, which says how to add the rest. All sums wrap around.
enum class SliceKind : std::uint8_t {
  kSums32,
  kSums64,
  kHistogram,  // Pairs of a key and its count, 64 bits each. Counts of equal keys are added.
};

using Histogram = std::map<std::uint64_t, std::uint64_t>;

/// `sums` are the bytes of whole numbers of the kind's width.
void append_slices(SliceKind kind, std::string_view sums, Slices& slices);

std::string histogram_slice(const Histogram& histogram);

/// Adds to a histogram the pairs in all of `bytes`.
void add_pairs(std::string_view bytes, Histogram& histogram);

/// The numbers of all the slices, one after another.
std::string join(const Slices& slices);

}  // namespace killick
