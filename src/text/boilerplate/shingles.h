// The hashes by which boilerplate is known. Stored files hold their values, so none may change.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/random.h"
#include "killick/filters.h"

namespace killick::boilerplate {

/// A word's hash, or one of the marks below.
using Code = std::uint32_t;

/// A document's edges count as words, so a short passage is known only where it was learned.
constexpr Code kStart = 0;
constexpr Code kEnd = 1;
/// Stands for the middle of a long document in a sample.
constexpr Code kCut = 2;

constexpr bool is_word(Code code) { return code > kCut; }

inline Code code_of(std::string_view word) {
  return std::max(static_cast<Code>(word_hash(word)), kCut + 1);
}

constexpr std::size_t kShingleWords = 4;

namespace detail {

constexpr std::uint64_t fold(const Code* words) {
  const auto both = [](std::uint64_t high, std::uint64_t low) { return (high << 32U) | low; };
  return mix(both(words[0], words[1])) + both(words[2], words[3]);
}

// Never zero, which stands for no hash.
constexpr std::uint32_t finish(std::uint64_t state) {
  return static_cast<std::uint32_t>(mix(state) >> 32U) | 1U;
}

}  // namespace detail

constexpr std::uint32_t shingle_at(const Code* words) {
  return detail::finish(detail::fold(words));
}

/// Of a shingle and one more word. A hash of that word alone could be looked up in a dictionary.
constexpr std::uint32_t link_of(const Code* shingle, Code word) {
  return detail::finish(mix(detail::fold(shingle)) + word);
}

constexpr std::uint32_t hash_of_all(std::span<const Code> words) {
  std::uint64_t state = 0;
  for (const Code word : words) state = mix(state + word);
  return detail::finish(state);
}

}  // namespace killick::boilerplate
