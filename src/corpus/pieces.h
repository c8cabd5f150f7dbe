#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "corpus/interner.h"

namespace killick {

constexpr char ascii_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Set in the id of a piece that punctuation parts from the one before.
constexpr std::uint32_t kAfterBreak = Interner::kMaxSize;

/// Appends the ids of the texts' pieces, and where each text's end. A piece is a run of ASCII
/// letters and digits, non-ASCII bytes and the marks that can be part of a word, less those that
/// cannot end one.
void intern_pieces(std::span<const std::string_view> texts, Interner& pieces,
                   std::vector<std::uint32_t>& ids, std::vector<std::size_t>& ends);

}  // namespace killick
