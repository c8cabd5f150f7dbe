// What can be seen of each line of a text, for finding paragraphs and broken words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace killick {

/// Case is known for the Latin, Greek, Cyrillic and Armenian alphabets.
enum class Letter : std::uint8_t { kNone, kSmall, kCapital, kCaseless, kUnspaced };

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;  // Zero if there is none.

  /// Bytes that are not UTF-8 are one character each.
  static Character first_of(std::string_view text);
  static Character last_of(std::string_view text);

  [[nodiscard]] Letter letter() const;
};

/// Such as "28", "- 28 -" or "Page 3 of 9", with any white space around it.
bool is_page_number(std::string_view line);

/// A line that is not blank. Widths are in columns, of which a Chinese character takes two.
struct TextLine {
  std::string_view text;  // Without the white space around it.
  std::size_t indent = 0;
  std::size_t width = 0;  // With the indent.
  std::size_t first_word = 0;
  std::size_t blanks_before = 0;
  std::size_t inner_sentence_ends = 0;
  Letter start = Letter::kNone;
  bool ends_sentence = false;
  bool ends_clause = false;  // With a sentence's end, a colon or a semicolon.
  bool starts_item = false;  // With a bullet, or a number such as "12." or "(b)".
  bool starts_page = false;
};

/// Page numbers and running heads are left out, and set `starts_page` of the line after them.
std::vector<TextLine> lines_of(std::string_view text);

/// Without white space and byte order marks at either end.
std::string_view trimmed(std::string_view text);

}  // namespace killick
