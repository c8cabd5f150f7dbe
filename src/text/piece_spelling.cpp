// The rules for a piece of text as it was typed.
#include <algorithm>

#include "text/code_points.h"
#include "text/rewriter.h"
#include "text/spelling_rules.h"
#include "text/word_rules.h"

namespace killick {
namespace {

using Text = std::u32string_view;
using Turkic = SpellingRules::Turkic;

constexpr char32_t kZeroWidthSpace = 0x200B;
constexpr char32_t kZeroWidthJoiner = 0x200D;
constexpr char32_t kGershayim = 0x05F4;
constexpr char32_t kFullWidthShift = U'Ａ' - U'A';

bool is_letter(char32_t c) { return is_latin_letter(c) || is_of_other_alphabet(c); }
bool is_digit(char32_t c) { return is_between(c, U'0', U'9'); }
bool is_small(char32_t c) { return is_latin_letter(c) && !is_latin_capital(c); }
bool is_in_word(char32_t c) {
  return is_letter(c) || is_digit(c) || c == U'_' || is_between(c, 0x0300, 0x036F);
}

std::u32string ascii_lowered(Text text) {
  std::u32string lowered(text);
  for (char32_t& c : lowered) {
    if (is_between(c, U'A', U'Z')) c += U'a' - U'A';
  }
  return lowered;
}

Text word_from(Text text, std::size_t begin) {
  std::size_t end = begin;
  while (end < text.size() && is_in_word(text[end])) ++end;
  return text.substr(begin, end - begin);
}

Text word_until(Text text, std::size_t end) {
  std::size_t begin = end;
  while (begin > 0 && is_in_word(text[begin - 1])) --begin;
  return text.substr(begin, end - begin);
}

// Hebrew and Arabic join a particle to a foreign word or a number, and Hebrew's hyphen, the maqaf,
// parts words as a space does.
bool parts_words(char32_t before, char32_t c) {
  if (is_hebrew_letter(before) && c == U'-') return true;
  return (is_hebrew_letter(before) || is_arabic_letter(before)) && c < 0x80 && is_in_word(c);
}

char32_t plain_form(char32_t before, char32_t c, char32_t after) {
  if (is_between(c, U'！', U'～')) c -= kFullWidthShift;
  if (c == U'’' || (is_among(c, U"‘′ʹʼ´") && is_letter(before) && is_letter(after))) c = U'\'';
  const bool in_letter = c == U'\'' && is_among(before, U"cC") && is_among(after, U"hH");
  return in_letter ? kApostropheInLetter : c;
}

std::u32string with_plain_marks(Text piece) {
  std::u32string plain;
  plain.reserve(piece.size());
  for (std::size_t i = 0; i < piece.size(); ++i) {
    const char32_t before = plain.empty() ? U' ' : plain.back();
    const char32_t after = i + 1 < piece.size() ? piece[i + 1] : U' ';
    const char32_t c = plain_form(before, piece[i], after);
    const bool in_acronym = c == kGershayim || (c == U'”' && is_hebrew_letter(after));
    if (in_acronym && is_hebrew_letter(before)) continue;
    if (c == kZeroWidthSpace && is_letter(before) && is_letter(after)) continue;
    // The old way to write Bengali's khanda ta.
    if (c == kZeroWidthJoiner && plain.ends_with(U"\u09a4\u09cd")) {
      plain.replace(plain.size() - 2, 2, U"\u09ce");
      continue;
    }
    if (parts_words(before, c)) plain += U' ';
    plain += c;
  }
  return plain;
}

// Whether a full stop between two words ends a sentence or an abbreviation, and is no part of a
// name such as node.js, ASP.NET, System.Out or java.util.List.
bool lacks_space(Text left, Text right, bool in_dotted_name, const SpellingRules& rules) {
  // No domain, file or method has these names, in any case.
  constexpr Text kOpeners = U" the they we he she but and there these those our please ";
  constexpr Text kEndsOfNames =
      U" com org net edu gov io js ts py exe dll txt pdf doc jpg png xml html php id out in ";
  constexpr Text kTitles = U" Mr Mrs Ms Dr St Prof ";
  if (left.empty() || right.empty() || !is_letter(right.front())) return false;
  if (left.size() == 1 && right.size() == 1) return false;
  // Code and addresses are written in Latin letters.
  if (is_of_other_alphabet(left.back()) || is_of_other_alphabet(right.front())) return true;
  const std::u32string lowered = ascii_lowered(right);
  if (is_listed(lowered, kOpeners)) return true;
  if (!is_latin_capital(right.front()) || is_listed(lowered, kEndsOfNames)) return false;
  if (right.size() == 1) return is_among(right.front(), U"IA") && is_small(left.back());
  if (!std::ranges::all_of(right.substr(1), is_small)) return false;
  const bool is_class_name = is_latin_capital(left.front()) && is_small(left.back()) &&
                             std::ranges::any_of(left.substr(1), is_latin_capital);
  if (is_class_name) return false;
  if (is_english_stop_word(right) || left.size() == 1) return true;
  if (in_dotted_name) return false;
  // Two words with capitals are more often code, unless the second is as short as an article.
  return !is_latin_capital(left.front()) || rules.capital_nouns || right.size() == 2 ||
         is_listed(left, kTitles) || !is_ascii(to_utf8(left) + to_utf8(right));
}

void add_missing_spaces(std::u32string& piece, const SpellingRules& rules) {
  for (auto dot = piece.find(U'.'); dot != Text::npos; dot = piece.find(U'.', dot + 1)) {
    const Text left = word_until(piece, dot);
    const bool in_dotted_name = Text(piece).substr(0, dot - left.size()).ends_with(U'.');
    if (lacks_space(left, word_from(piece, dot + 1), in_dotted_name, rules)) piece[dot] = U' ';
  }
}

// Turkish text has foreign words too, such as Intel, ID and LINUX, whose I has a dot.
bool has_dotless_capitals(Text word, Turkic turkic) {
  // The native words that begin with a dotless I go on with one of these.
  constexpr Text kAfterInitial = U"hklrsvzxçğşÇĞŞ";
  if (word.find_first_of(U"ıİğĞəƏ") != Text::npos) return true;
  if (turkic == Turkic::kNo) return false;
  const std::u32string lowered = ascii_lowered(word);
  if (word.size() == 1 || is_english_stop_word(word) || lowered == U"istanbul") return false;
  if (word.front() == U'I' && !is_among(lowered[1], kAfterInitial)) return false;
  const Text foreign_letters = turkic == Turkic::kTurkish ? U"qwx" : U"w";
  return !is_among(U'i', word) && lowered.find_first_of(foreign_letters) == Text::npos;
}

void lower_dotless_capitals(std::u32string& piece, Turkic turkic) {
  for (std::size_t at = 0; at < piece.size(); ++at) {
    const Text word = word_from(piece, at);
    const bool dotless = is_among(U'I', word) && has_dotless_capitals(word, turkic);
    for (const std::size_t end = at + word.size(); at < end; ++at) {
      if (dotless && piece[at] == U'I' && piece[at + 1] != U'\u0307') piece[at] = U'ı';
    }
  }
}

}  // namespace

bool is_english_stop_word(std::u32string_view word) {
  return is_english_function_word(to_utf8(ascii_lowered(word)));
}

std::u32string respell_piece(std::u32string piece, const SpellingRules& rules) {
  piece = with_plain_marks(piece);
  add_missing_spaces(piece, rules);
  lower_dotless_capitals(piece, rules.turkic);
  return piece;
}

void join_hebrew_acronyms(Rewriter& text) {
  // The mark stands before the acronym's last letter, which one of these endings may follow.
  constexpr Text kEndings = U" י ים ית ות יות ";
  constexpr std::size_t kBytesOfLetter = 2;
  constexpr std::size_t kLettersSeen = 5;
  constexpr std::string_view kMarkAndLeadByte = "\"\xd7";
  const std::string_view whole = text.text();
  // Quotation marks are common in any language, and this byte only in Hebrew.
  if (whole.find(kMarkAndLeadByte.back()) == std::string_view::npos) return;
  for (auto at = whole.find(kMarkAndLeadByte, kBytesOfLetter); at != std::string_view::npos;
       at = whole.find(kMarkAndLeadByte, at + 1)) {
    const auto before = to_code_points(whole.substr(at - kBytesOfLetter, kBytesOfLetter));
    auto after = to_code_points(whole.substr(at + 1, kLettersSeen * kBytesOfLetter));
    after.erase(std::ranges::find_if_not(after, is_hebrew_letter), after.end());
    if (!is_hebrew_letter(before.front()) || after.empty()) continue;
    if (after.size() == 1 || is_listed(after.substr(1), kEndings))
      text.replace(at, at + 1, "\u05f4");
  }
}

}  // namespace killick
