#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "corpus/interner.h"

namespace killick {

constexpr char ascii_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Set in the id of a piece that punctuation parts from the one before.
constexpr std::uint32_t kAfterBreak = Interner::kMaxSize;

/// Appends the ids of the text's pieces, in order. A piece is a run of ASCII letters and digits,
/// non-ASCII bytes and the marks that can be part of a word, less those that cannot end one.
void intern_pieces(std::string_view text, Interner& pieces, std::vector<std::uint32_t>& ids);

}  // namespace killick
