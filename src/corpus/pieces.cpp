#include "corpus/pieces.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace killick {
namespace {

constexpr std::size_t kWindow = 64;

constexpr bool only_joins(unsigned char c) { return c == '.' || c == '\'' || c == '-'; }

// Written without branches, so that the compiler vectorises the loop over a window.
constexpr unsigned in_piece(unsigned char c) {
  const auto within = [](unsigned x, unsigned first, unsigned last) {
    return static_cast<unsigned>(static_cast<unsigned char>(x - first) <= last - first);
  };
  return within(c, 0x80, 0xff) | within(c | 0x20U, 'a', 'z') | within(c, '0', '9') |
         within(c, '&', '\'') | within(c, '-', '.') | within(c, '+', '+') | within(c, '#', '#') |
         within(c, '_', '_');
}

// Bit i says whether byte i belongs to a piece. Finding edges in bits avoids a branch for each
// byte.
std::uint64_t piece_bits(std::string_view window) {
  std::array<unsigned char, kWindow> flags{};
  std::memcpy(flags.data(), window.data(), window.size());
  for (auto& flag : flags) flag = static_cast<unsigned char>(in_piece(flag));
  const auto groups = std::bit_cast<std::array<std::uint64_t, kWindow / 8>>(flags);
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    bits |= ((groups[i] * 0x0102040810204080U) >> 56U) << (8 * i);
  }
  return bits;
}

bool is_space(std::string_view gap) {
  const auto space = [](unsigned char c) { return c <= ' '; };
  return gap.size() == 1 ? space(gap.front()) : std::ranges::all_of(gap, space);
}

}  // namespace

void intern_pieces(std::string_view text, Interner& pieces, std::vector<std::uint32_t>& ids) {
  bool inside = false;
  std::size_t start = 0;
  std::size_t last_end = 0;
  // The last window may be empty, to close a piece that ends with the text.
  for (std::size_t offset = 0; offset <= text.size() && !text.empty(); offset += kWindow) {
    const std::uint64_t bits = piece_bits(text.substr(offset, kWindow));
    for (auto edges = bits ^ ((bits << 1U) | (inside ? 1U : 0U)); edges != 0; edges &= edges - 1) {
      std::size_t edge = offset + std::countr_zero(edges);
      inside = !inside;
      if (inside) {
        start = edge;
        continue;
      }
      while (edge > start && only_joins(text[edge - 1])) --edge;
      if (edge == start) continue;
      const bool adjacent = is_space(text.substr(last_end, start - last_end));
      ids.push_back(pieces.intern({&text[start], edge - start}) | (adjacent ? 0 : kAfterBreak));
      last_end = edge;
    }
  }
}

}  // namespace killick
