#include "text/text_lines.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/ascii.h"
#include "text/code_points.h"

namespace killick {
namespace {

constexpr std::u32string_view kSpaces = U" \t\n\v\f\r\u00a0\u2002\u2003\u2009\u3000\ufeff";
constexpr std::u32string_view kUnspacedStops = U"。！？";
constexpr std::u32string_view kStops = U".!?…。！？．؟۔।॥։።";
constexpr std::u32string_view kPauses = U":;：；؛";
constexpr std::u32string_view kClosers = U"\"')]*_’”»“」』）";
constexpr std::u32string_view kBullets = U"-*+•·▪●◦‣–";
constexpr std::size_t kColumnsOfTab = 4;
// A running head or foot is at most this long, and stands beside at least so many page breaks.
constexpr std::size_t kWidestHead = 80;
constexpr std::size_t kLeastHeads = 2;

bool is_one_of(Character c, std::u32string_view some) { return is_among(c.code, some); }

Letter cased(bool capital) { return capital ? Letter::kCapital : Letter::kSmall; }

std::size_t columns_of(Character c) {
  if (c.code == '\t') return kColumnsOfTab;
  if (c.code == '\f' || c.code == U'\ufeff' || (c.code >= 0x300 && c.code < 0x370)) return 0;
  const bool wide = (c.code >= 0x3000 && c.code < 0xd7a4) || (c.code > 0xff00 && c.code < 0xff61);
  return wide ? 2 : 1;
}

bool starts_item(std::string_view line) {
  constexpr std::size_t kLongestLabel = 8;
  constexpr std::size_t kMostDigits = 3;  // A year is no item's number.
  const auto before_space = [&](std::size_t at) {
    return at >= line.size() || is_one_of(Character::first_of(line.substr(at)), kSpaces);
  };
  const Character first = Character::first_of(line);
  if (is_one_of(first, kBullets)) return before_space(first.bytes);
  const std::size_t begin = line.starts_with('(') ? 1 : 0;
  const std::string_view head = line.substr(0, kLongestLabel);
  const std::size_t digits = std::min(head.find_first_not_of("0123456789", begin), head.size());
  const std::size_t roman = std::min(head.find_first_not_of("ivx", begin), head.size());
  const bool numbered = digits > begin;
  const std::size_t end = numbered ? digits : std::max(roman, begin + 1);
  if (end >= line.size() || (numbered && end - begin > kMostDigits)) return false;
  return (line[end] == ')' || (numbered && line[end] == '.')) && before_space(end + 1);
}

void measure(TextLine& line) {
  line.width = line.indent;
  std::size_t word = 0;  // The columns of the word so far.
  bool after_stop = false;
  for (std::string_view rest = line.text; !rest.empty();) {
    const auto byte = static_cast<unsigned char>(rest.front());
    if (byte >= 'a' && byte <= 'z' && line.first_word > 0) {
      ++line.width;
      ++word;
      after_stop = false;
      rest.remove_prefix(1);
      continue;
    }
    const Character c = Character::first_of(rest);
    rest.remove_prefix(c.bytes);
    line.width += columns_of(c);
    const bool is_space = is_one_of(c, kSpaces);
    if (!is_space) word += columns_of(c);
    if (line.first_word == 0 && (is_space || rest.empty() || c.letter() == Letter::kUnspaced)) {
      line.first_word = word;
    }
    // "Mr." and "12." end no sentence.
    constexpr std::size_t kLongestAbbreviation = 4;
    const bool ends = is_space ? after_stop && word > kLongestAbbreviation
                               : rest.size() > c.bytes && is_one_of(c, kUnspacedStops);
    if (ends) ++line.inner_sentence_ends;
    if (is_space) word = 0;
    after_stop = is_one_of(c, kStops) || (after_stop && is_one_of(c, kClosers));
  }
}

TextLine line_of(std::string_view whole, std::string_view text) {
  TextLine line{.text = text};
  for (whole = whole.substr(0, text.data() - whole.data()); !whole.empty();) {
    const Character space = Character::first_of(whole);
    line.indent += columns_of(space);
    whole.remove_prefix(space.bytes);
  }
  measure(line);
  line.start = Character::first_of(text).letter();
  line.starts_item = starts_item(text);
  while (is_one_of(Character::last_of(text), kClosers)) {
    text.remove_suffix(Character::last_of(text).bytes);
  }
  line.ends_sentence = is_one_of(Character::last_of(text), kStops);
  line.ends_clause = line.ends_sentence || is_one_of(Character::last_of(text), kPauses);
  return line;
}

// Takes out the marked lines. The blank lines around them are the page's, and not the text's.
void leave_out(const std::vector<bool>& marked, std::vector<TextLine>& lines) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (marked[i]) continue;
    lines[kept] = lines[i];
    lines[kept++].starts_page |= i > 0 && marked[i - 1];
  }
  lines.resize(kept);
}

void leave_out_page_numbers(std::vector<TextLine>& lines) {
  std::vector<bool> marked(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) marked[i] = is_page_number(lines[i].text);
  // So many are the text itself.
  if (2 * static_cast<std::size_t>(std::ranges::count(marked, true)) >= lines.size()) return;
  leave_out(marked, lines);
}

void leave_out_running_heads(std::vector<TextLine>& lines) {
  const auto wording_of = [&](std::size_t i) {
    const bool at_edge = lines[i].starts_page || (i + 1 < lines.size() && lines[i + 1].starts_page);
    const bool may_be_head = at_edge && lines[i].width <= kWidestHead && !lines[i].ends_sentence;
    std::string wording(may_be_head ? lines[i].text : "");
    std::erase_if(wording, [](char c) { return is_digit(c) || c == ' '; });
    return wording;
  };
  std::unordered_map<std::string, std::size_t> times;
  for (std::size_t i = 0; i < lines.size(); ++i) ++times[wording_of(i)];
  times[""] = 0;
  std::vector<bool> marked(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) marked[i] = times[wording_of(i)] >= kLeastHeads;
  leave_out(marked, lines);
}

}  // namespace

Character Character::first_of(std::string_view text) {
  if (text.empty()) return {};
  const auto [code, bytes] = first_code_point(text);
  return {.code = code, .bytes = bytes};
}

Character Character::last_of(std::string_view text) {
  for (std::size_t bytes = std::min<std::size_t>(4, text.size()); bytes > 1; --bytes) {
    const Character last = first_of(text.substr(text.size() - bytes));
    if (last.bytes == bytes) return last;
  }
  return text.empty() ? Character() : first_of(text.substr(text.size() - 1));
}

Letter Character::letter() const {
  const auto within = [&](char32_t first, char32_t last) { return is_between(code, first, last); };
  if (is_latin_letter(code)) return cased(is_latin_capital(code));
  if (code < 0x300) return Letter::kNone;
  if (within(0x460, 0x52f)) return cased(code % 2 == 0);
  if (within(U'Ά', U'ώ')) return cased(code < U'ά');
  if (within(U'Ѐ', U'џ')) return cased(code < U'а');
  if (within(U'Ա', U'և')) return cased(code < U'ա');
  if (within(0x300, 0x36f)) return Letter::kSmall;  // An accent, which is part of its letter.
  if (within(0xe01, 0xeff) || within(0x3041, 0x9fff)) return Letter::kUnspaced;
  const bool caseless = within(0x5d0, 0x1fff) || within(0xac00, 0xd7a3);
  if (within(U'ﬀ', U'ﬆ')) return Letter::kSmall;
  return caseless && !is_one_of(*this, kStops) ? Letter::kCaseless : Letter::kNone;
}

std::string_view trimmed(std::string_view text) {
  while (is_one_of(Character::first_of(text), kSpaces)) {
    text.remove_prefix(Character::first_of(text).bytes);
  }
  while (is_one_of(Character::last_of(text), kSpaces)) {
    text.remove_suffix(Character::last_of(text).bytes);
  }
  return text;
}

bool is_page_number(std::string_view line) {
  constexpr std::size_t kMostBytes = 20;
  line = trimmed(line);
  if (line.size() > kMostBytes || std::ranges::none_of(line, is_digit)) return false;
  while (!line.empty()) {
    std::size_t taken = is_one_of(Character::first_of(line), U"0123456789 \t-–—/[]|")
                            ? Character::first_of(line).bytes
                            : 0;
    for (const std::string_view word : {"Page", "page", "PAGE", "of"}) {
      if (line.starts_with(word)) taken = word.size();
    }
    if (taken == 0) return false;
    line.remove_prefix(taken);
  }
  return true;
}

std::vector<TextLine> lines_of(std::string_view text) {
  std::vector<TextLine> lines;
  std::size_t blanks = 0;
  bool new_page = false;
  while (!text.empty()) {
    const auto is_end = [](char c) { return c == '\n' || c == '\r' || c == '\f'; };
    const std::string_view whole(text.begin(), std::ranges::find_if(text, is_end));
    text.remove_prefix(whole.size());
    const std::string_view content = trimmed(whole);
    if (!content.empty()) {
      lines.push_back(line_of(whole, content));
      lines.back().blanks_before = std::exchange(blanks, 0);
      lines.back().starts_page = std::exchange(new_page, false);
    }
    if (text.starts_with('\f')) {
      new_page = true;
    } else if (content.empty()) {
      ++blanks;
    }
    text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  }
  leave_out_page_numbers(lines);
  leave_out_running_heads(lines);
  return lines;
}

}  // namespace killick
