#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "killick/phrases.h"
#include "text/interner.h"

namespace killick {

/// A document's words in order, each with its place in a text that spells them as they were
/// written.
struct SpeltDocument {
  /// A lone letter is no word, but may stand within a phrase. It has one of the ids from here on.
  static constexpr std::uint32_t kFirstLetter = Interner::kAbsent - 100;

  // NOLINTBEGIN(readability-redundant-member-init): callers may then leave them out unwarned.
  SampledRow place = {};
  std::uint64_t document = 0;  // A hash of all its text, if this is only a stretch of it.
  std::string text = {};
  /// With Interner::kAbsent wherever two words are not side by side.
  std::vector<std::uint32_t> words = {};
  std::vector<std::array<std::uint32_t, 2>> spans = {};
  // NOLINTEND(readability-redundant-member-init)

  static bool is_letter(std::uint32_t word) {
    return word >= kFirstLetter && word != Interner::kAbsent;
  }

  /// Sets `kept` to the words, less those that the filter takes out. It may be `words` itself.
  void apply(const std::function<void(std::span<std::uint32_t>)>& filter,
             std::vector<std::uint32_t>& kept) const {
    std::vector<std::uint32_t> filtered = words;
    std::ranges::replace_if(filtered, is_letter, Interner::kAbsent);
    filter(filtered);
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (is_letter(words[i])) filtered[i] = words[i];
    }
    kept = std::move(filtered);
  }
};

}  // namespace killick
