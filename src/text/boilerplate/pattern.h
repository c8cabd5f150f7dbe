// Grows a frequent shingle into the whole passage that it is part of.
//
// All the shingle's occurrences are followed outwards together. A word is fixed if nearly all of
// them have it next. Where they differ, there is a slot if nearly all agree again within a few
// words.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "text/boilerplate/sample_text.h"

namespace killick::boilerplate {

struct Pattern {
  /// Stands in `codes` for a slot, which has up to kLongestSlot words.
  static constexpr Code kSlot = kCut;
  static constexpr std::size_t kLongestSlot = 6;

  /// It may begin with kStart and end with kEnd.
  std::vector<Code> codes;

  struct Occurrence {
    Place first;
    Place last;
  };
  std::vector<Occurrence> occurrences;  // In order.

  [[nodiscard]] std::size_t fixed_words() const;
  [[nodiscard]] std::size_t slots() const;

  /// Its hashes. The kind is left to the caller.
  [[nodiscard]] Boilerplate hashed() const;
};

Pattern grow(const SampleText& text, const WordCounts& counts, std::span<const Place> shingles);

}  // namespace killick::boilerplate
