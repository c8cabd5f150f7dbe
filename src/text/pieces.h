#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "killick/filters.h"
#include "text/interner.h"

namespace killick {

constexpr char ascii_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Set in the id of a piece that punctuation parts from the one before.
constexpr std::uint32_t kAfterBreak = Interner::kMaxSize;

/// In a piece's spelling, this stands before and after whatever lies within an e-mail address. No
/// piece of text has this byte otherwise.
constexpr char kAddressMark = '\x01';

/// A marked piece without its marks, and without what the cleaning takes out.
std::string cleaned(std::string_view piece, const Cleaning& cleaning);

/// Appends the ids of the cleaned texts' pieces, and where each text's end. A piece is a run of
/// ASCII letters and digits, non-ASCII bytes and the marks that can be part of a word, less those
/// that cannot end one.
void intern_pieces(std::span<const std::string_view> texts, const Cleaning& cleaning,
                   Interner& pieces, std::vector<std::uint32_t>& ids,
                   std::vector<std::size_t>& ends);

/// The same for given tokens. Those that make up an address together are marked.
void intern_tokens(std::span<const std::vector<std::string_view>> documents, Interner& pieces,
                   std::vector<std::uint32_t>& ids, std::vector<std::size_t>& ends);

}  // namespace killick
