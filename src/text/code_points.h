// UTF-8 as code points, and the few classes of them that the rules for spelling need.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace killick {

struct CodePoint {
  char32_t code;
  std::size_t bytes;
};

/// Of a text that is not empty. A byte that is not UTF-8 becomes a lone surrogate, which `to_utf8`
/// turns back into that byte.
CodePoint first_code_point(std::string_view text);
std::u32string to_code_points(std::string_view text);
std::string to_utf8(std::u32string_view text);

inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

constexpr bool is_between(char32_t c, char32_t first, char32_t last) {
  return c >= first && c <= last;
}

constexpr bool is_among(char32_t c, std::u32string_view listed) {
  return listed.find(c) != std::u32string_view::npos;
}

/// Whether the word is in a list that has a space before and after each of its words.
constexpr bool is_listed(std::u32string_view word, std::u32string_view list) {
  constexpr auto kNowhere = std::u32string_view::npos;
  if (word.empty()) return false;
  for (auto at = list.find(word, 1); at != kNowhere; at = list.find(word, at + 1)) {
    if (list[at - 1] == U' ' && list.substr(at + word.size()).starts_with(U' ')) return true;
  }
  return false;
}

constexpr bool is_latin_letter(char32_t c) {
  return is_between(c | 0x20U, U'a', U'z') ||
         (is_between(c, U'À', 0x02AF) && c != U'×' && c != U'÷') || is_between(c, 0x1E00, 0x1EFF);
}

constexpr bool is_latin_capital(char32_t c) {
  if (c < 0x0100) return is_between(c, U'A', U'Z') || (is_between(c, U'À', U'Þ') && c != U'×');
  // Beyond Latin-1 each capital stands before its small letter.
  if (is_between(c, U'Ĺ', U'ň') || is_between(c, U'Ź', U'ž')) return c % 2 == 1;
  const bool paired = c <= U'Ÿ' || is_between(c, U'Ș', U'ț') || is_between(c, 0x1E00, 0x1EFF);
  return (paired && c % 2 == 0) || is_among(c, U"ƏƠƯ");
}

constexpr bool is_cyrillic(char32_t c) { return is_between(c, 0x0400, 0x052F); }
constexpr bool is_hebrew_letter(char32_t c) { return is_between(c, 0x05D0, 0x05EA); }
constexpr bool is_arabic_letter(char32_t c) {
  return is_between(c, 0x0621, 0x065F) || is_between(c, 0x0671, 0x06D3);
}
constexpr bool is_hangul(char32_t c) {
  return is_between(c, 0xAC00, 0xD7A3) || is_between(c, 0x1100, 0x11FF);
}
constexpr bool is_kana(char32_t c) {
  return is_between(c, 0x3041, 0x30FA) || is_between(c, 0xFF66, 0xFF9D);
}
constexpr bool is_han(char32_t c) {
  return is_between(c, 0x3400, 0x9FFF) || is_between(c, 0x2F00, 0x2FD5) ||
         is_between(c, 0xF900, 0xFAFF) || is_between(c, 0x20000, 0x323AF);
}

/// Of Hangul, or of the blocks from Greek to Sinhala: the other scripts that put spaces between
/// words. The blocks' few marks of punctuation are included.
constexpr bool is_of_other_alphabet(char32_t c) {
  return is_between(c, 0x0370, 0x0DFF) || is_hangul(c);
}

}  // namespace killick
