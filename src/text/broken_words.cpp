#include "text/broken_words.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "text/pieces.h"
#include "text/text_lines.h"

namespace killick {
namespace {

constexpr std::string_view kSoftHyphen = "\u00ad";
// No half is longer, and no stretch between two halves, so that the time stays linear.
constexpr std::size_t kMostBytes = 100;
// A shorter half is often a word by accident, as in "in-/come" and "pen-/alty".
constexpr std::size_t kLeastWordBytes = 4;
// Fifteen Chinese characters. A shorter line is a heading or an item, and was not wrapped.
constexpr std::size_t kLeastWrappedBytes = 45;

// Each list has a space on both sides of every entry.
constexpr std::string_view kFirstHalves =
    " well self non half cross long short high low full far large small world ill anti socio"
    " quasi vice two three four five twenty thirty forty fifty sixty seventy eighty ninety ";
constexpr std::string_view kSecondHalves =
    " based related known making term scale oriented driven free level called owned income"
    " year old building friendly specific reaching range quality up off ";
constexpr std::string_view kEndings =
    " ing ings ed er ers est ly ness nesses ment ments able ably ible ance ances ence ant ants ent"
    " ate ates ated age ages less ful fully ship ships hood ish ism ist ists ity ities ize ise ized"
    " ised ization isation tion tions ation ations sion sions al ally ous ive ives en ened ening"
    " ward wards wide some teen teenth fold ";
// What may follow the first halves above within one word.
constexpr std::string_view kRestsOfWords =
    " sense theless way ways light lights lighted land lands cut cuts coming comings fall falls"
    " road roads word ther thest mer mers ming body bodies biotic biotics logical logy ";
// After these a hyphen stands for a half that comes later, as in "pre- and post-war".
constexpr std::string_view kConjunctions = " and und oder och ";

bool is_in(std::string_view list, std::string_view word) {
  return list.find(std::string(" ").append(word).append(" ")) != std::string_view::npos;
}

std::string lowered(std::string_view word) {
  std::string lower(word);
  std::ranges::transform(lower, lower.begin(), ascii_lower);
  return lower;
}

bool is_digit(Character c) { return c.code >= '0' && c.code <= '9'; }

bool is_in_word(Character c) {
  const Letter letter = c.letter();
  return is_digit(c) || c.code == '-' || (letter != Letter::kNone && letter != Letter::kUnspaced);
}

std::string_view first_word_of(std::string_view text) {
  std::size_t size = 0;
  while (size < kMostBytes && is_in_word(Character::first_of(text.substr(size)))) {
    size += Character::first_of(text.substr(size)).bytes;
  }
  return text.substr(0, size);
}

std::string_view last_word_of(std::string_view text) {
  std::string_view rest = text;
  while (text.size() - rest.size() < kMostBytes && is_in_word(Character::last_of(rest))) {
    rest.remove_suffix(Character::last_of(rest).bytes);
  }
  return text.substr(rest.size());
}

// Where the text goes on after a line's end: past one blank line, or past a page's number.
std::size_t resumption(std::string_view text, std::size_t line_end) {
  const std::string_view near = text.substr(0, line_end + kMostBytes);
  const auto past_spaces = [&](std::size_t from) {
    return std::min(near.find_first_not_of(" \t\r\n\f", from), near.size());
  };
  const std::size_t next = past_spaces(line_end);
  const std::size_t end = near.find_first_of("\n\f", next);
  const bool numbered =
      end != std::string_view::npos && is_page_number(near.substr(next, end - next));
  return numbered ? past_spaces(end) : next;
}

// Two halves, between which lie a hyphen and a line's end. Without halves, there is no hyphen to
// keep.
struct Break {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string_view left;
  std::string_view right;
};

// `line` ends at `line_end`.
void add_break(std::string_view text, std::string_view line, std::size_t line_end,
               std::vector<Break>& breaks) {
  line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  if (line.empty() || (line.back() != '-' && static_cast<unsigned char>(line.back()) < 0x80))
    return;
  const Character last = Character::last_of(line);
  const std::size_t begin = line.data() + line.size() - text.data();
  const bool is_hyphen = last.code == '-' || last.code == U'‐' || line.ends_with(kSoftHyphen);
  if (!is_hyphen && (last.letter() != Letter::kUnspaced || line.size() < kLeastWrappedBytes))
    return;
  const std::size_t end = resumption(text, line_end);
  const Character next = Character::first_of(text.substr(end));
  const bool is_spaced = std::ranges::count(text.substr(line_end, end - line_end), '\n') > 1;
  if (!is_hyphen) {
    if (next.letter() != Letter::kUnspaced || is_spaced) return;
    breaks.push_back({.begin = begin, .end = end, .left = {}, .right = {}});
    return;
  }
  const std::string_view left = last_word_of(line.substr(0, line.size() - last.bytes));
  const std::string_view right = first_word_of(text.substr(end));
  if (left.empty() || right.empty() || left.ends_with('-') || right.starts_with('-')) return;
  if (is_spaced && next.letter() != Letter::kSmall) return;
  if (line.ends_with(kSoftHyphen)) {
    breaks.push_back({.begin = begin - last.bytes, .end = end, .left = {}, .right = {}});
  } else if (!is_in(kConjunctions, right)) {
    breaks.push_back({.begin = begin - last.bytes, .end = end, .left = left, .right = right});
  }
}

// How often the text has each half, and each way of spelling them together, within a line.
class Spellings {
 public:
  Spellings(std::string_view text, const std::vector<Break>& breaks) {
    for (const Break& at : breaks) {
      if (at.left.empty()) continue;
      const std::string left = lowered(at.left);
      const std::string right = lowered(at.right);
      for (const auto& word : {left, right, left + right, (left + '-').append(right)}) {
        times_[word] = 0;
      }
    }
    std::size_t begin = 0;
    for (const Break& at : breaks) {
      if (at.left.empty()) continue;
      const std::size_t end = at.begin - at.left.size();
      if (end > begin) count(text.substr(begin, end - begin));
      begin = at.end + at.right.size();
    }
    if (!times_.empty()) count(text.substr(begin));
  }

  [[nodiscard]] std::size_t times(const std::string& word) const { return times_.at(word); }

 private:
  void count(std::string_view text) {
    while (!text.empty()) {
      const std::string_view word = first_word_of(text);
      text.remove_prefix(word.empty() ? Character::first_of(text).bytes : word.size());
      if (word.size() < kLeastWordBytes) continue;
      if (const auto found = times_.find(lowered(word)); found != times_.end()) ++found->second;
    }
  }

  std::unordered_map<std::string, std::size_t> times_;
};

// As in "Secretary-General", "UN-led" and "COVID-19".
bool has_shape_of_compound(const Break& at) {
  const Character before = Character::last_of(at.left);
  const Character after = Character::first_of(at.right);
  if (is_digit(before) || is_digit(after)) return true;
  return before.letter() != after.letter();
}

bool is_compound(const Break& at, const Spellings& spellings, bool text_breaks_words) {
  const std::string left = lowered(at.left);
  const std::string right = lowered(at.right);
  const std::size_t closed = spellings.times(left + right);
  const std::size_t hyphenated = spellings.times(left + '-' + right);
  if (closed != hyphenated) return hyphenated > closed;
  if (has_shape_of_compound(at)) return true;
  if (is_in(kEndings, right)) return false;
  // Typesetters break a compound at its own hyphens, as in "state-of-/the-art".
  if (left.find('-') != std::string::npos || right.find('-') != std::string::npos) return true;
  if (is_in(kFirstHalves, left)) return !is_in(kRestsOfWords, right);
  if (is_in(kSecondHalves, right) && (left.size() >= kLeastWordBytes || left == "so")) return true;
  const bool left_is_word = spellings.times(left) > 0;
  const bool right_is_word = spellings.times(right) > 0;
  return text_breaks_words ? left_is_word && right_is_word : left_is_word || right_is_word;
}

}  // namespace

void join_broken_words(Rewriter& rewriter) {
  const std::string_view text = rewriter.text();
  std::vector<Break> breaks;
  std::size_t lines = 0;
  for (std::size_t begin = 0, end = text.find('\n'); end != std::string_view::npos;
       begin = end + 1, end = text.find('\n', begin)) {
    ++lines;
    if (breaks.empty() || end > breaks.back().end) {
      add_break(text, text.substr(begin, end - begin), end, breaks);
    }
  }
  if (breaks.empty()) return;
  const Spellings spellings(text, breaks);
  // Text that is hyphenated breaks a word on about every sixth line, and other text far more
  // seldom.
  constexpr std::size_t kMostLinesForEachBreak = 25;
  const bool text_breaks_words = lines <= kMostLinesForEachBreak * breaks.size();
  for (const Break& at : breaks) {
    const bool keeps_hyphen = !at.left.empty() && is_compound(at, spellings, text_breaks_words);
    rewriter.replace(at.begin, at.end, keeps_hyphen ? "-" : "");
  }
}

}  // namespace killick
