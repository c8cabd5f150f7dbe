#include "text/code_points.h"

#include <array>
#include <bit>

namespace killick {
namespace {

constexpr char32_t kEscapedByte = 0xDC00;
// By the number of bytes, the least code point that needs them.
constexpr std::array<char32_t, 5> kLeastOfSize = {0, 0, 0x80, 0x800, 0x10000};

}  // namespace

CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return {.code = lead, .bytes = 1};
  bool valid = size >= 2 && size < kLeastOfSize.size() && size <= text.size();
  char32_t point = lead & (0x7FU >> size);
  for (std::size_t i = 1; valid && i < size; ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    valid = std::countl_one(byte) == 1;
    point = (point << 6U) | (byte & 0x3FU);
  }
  valid = valid && point >= kLeastOfSize[size] && !is_between(point, 0xD800, 0xDFFF);
  if (!valid) return {.code = kEscapedByte + lead, .bytes = 1};
  return {.code = point, .bytes = size};
}

std::u32string to_code_points(std::string_view text) {
  std::u32string points;
  points.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = first_code_point(text);
    points += code;
    text.remove_prefix(bytes);
  }
  return points;
}

std::string to_utf8(std::u32string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (const char32_t point : text) {
    if (point < 0x80 || is_between(point, kEscapedByte + 0x80, kEscapedByte + 0xFF)) {
      bytes += static_cast<char>(point & 0xFFU);
      continue;
    }
    unsigned size = 2;
    while (size + 1 < kLeastOfSize.size() && point >= kLeastOfSize[size + 1]) ++size;
    bytes += static_cast<char>((0xFF00U >> size) | (point >> (6 * (size - 1))));
    for (unsigned i = size - 1; i-- > 0;) {
      bytes += static_cast<char>(0x80U | ((point >> (6 * i)) & 0x3FU));
    }
  }
  return bytes;
}

}  // namespace killick
