// Small pieces of parsing that the steps of cleaning share. They know only ASCII, except where
// they say so.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/ascii.h"
#include "text/contact_details.h"
#include "text/pieces.h"

namespace killick::scan {

constexpr std::size_t kNone = std::string_view::npos;

using killick::is_digit;
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_lower(c) || is_upper(c); }
constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }
constexpr bool is_one_of(char c, std::string_view marks) {
  return std::ranges::find(marks, c) != marks.end();
}

/// A space stands for whatever lies outside the text, on either side.
constexpr char at(std::string_view text, std::size_t place) {
  return place < text.size() ? text[place] : ' ';
}

constexpr std::string_view between(std::string_view text, std::size_t begin, std::size_t end) {
  return text.substr(begin, end - begin);
}

/// At most so many bytes that end at `end`.
constexpr std::string_view before(std::string_view text, std::size_t end, std::size_t most) {
  return between(text, end - std::min(end, most), end);
}

/// The first place from `place` on whose byte is not wanted.
template <class Wanted>
constexpr std::size_t skip(std::string_view text, std::size_t place, Wanted wanted) {
  while (place < text.size() && wanted(text[place])) ++place;
  return place;
}

/// The start of the wanted bytes that end at `end`, of which it takes at most so many.
template <class Wanted>
constexpr std::size_t skip_back(std::string_view text, std::size_t end, std::size_t most,
                                Wanted wanted) {
  for (; end > 0 && most > 0 && wanted(text[end - 1]); --most) --end;
  return end;
}

constexpr std::string_view trimmed(std::string_view text) {
  text.remove_prefix(skip(text, 0, is_space));
  return text.substr(0, skip_back(text, text.size(), text.size(), is_space));
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != kNone;
}

/// These compare the text, in any case, with lower case.
constexpr bool equals(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, {}, ascii_lower);
}
constexpr bool starts_with(std::string_view text, std::string_view lower) {
  return equals(text.substr(0, lower.size()), lower);
}

/// Words or phrases, written with a bar between them. Letters beyond ASCII match only as written.
class Phrases {
 public:
  explicit Phrases(std::string_view listed);

  [[nodiscard]] bool has(std::string_view text) const;
  /// The length of the longest that starts the text, or 0.
  [[nodiscard]] std::size_t starting(std::string_view text) const;
  /// These two mind case.
  [[nodiscard]] bool one_ends(std::string_view text) const;
  [[nodiscard]] bool one_is_in(std::string_view text) const;

 private:
  [[nodiscard]] std::span<const std::string_view> with_initial_of(std::string_view text) const;

  std::vector<std::string_view> sorted_;
  std::vector<std::size_t> first_with_initial_;
};

struct WordCount {
  std::size_t all = 0;
  std::size_t lower_case = 0;
};
WordCount count_words(std::string_view text);

/// Whether it could be a person's name: a few words, nearly all with capitals.
bool is_name(std::string_view text);

/// Stretches of a text, which are asked about from left to right.
class Stretches {
 public:
  explicit Stretches(std::vector<Stretch> in_order) : stretches_(std::move(in_order)) {}

  bool cover(std::size_t place) {
    while (next_ < stretches_.size() && stretches_[next_].end <= place) ++next_;
    return next_ < stretches_.size() && stretches_[next_].begin <= place;
  }

 private:
  std::vector<Stretch> stretches_;
  std::size_t next_ = 0;
};

/// What Markdown's backticks enclose, as a block or within a line.
Stretches find_code(std::string_view text);

/// Calls visit(begin, end) for each line, without its line end.
template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    visit(begin, end);
    begin = end + 1;
  }
}

}  // namespace killick::scan
