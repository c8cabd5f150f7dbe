#include <algorithm>
#include <bit>

#include "base/ascii.h"
#include "killick/language.h"
#include "text/pieces.h"

namespace killick {
namespace {

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80; }
bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
bool is_joiner(char c) { return c == '\'' || c == '.' || c == '-' || c == '_' || c == '&'; }

// Lowers ASCII letters and replaces the UTF-8 punctuation that is common in English text.
std::string simplify(std::string_view piece) {
  std::string simple;
  while (!piece.empty()) {
    std::size_t taken = 1;
    if (piece.starts_with("’")) {
      simple += '\'';
      taken = 3;
    } else if (piece.starts_with("\xe2\x80") || piece.starts_with("\xef\xbb\xbf")) {
      simple += ' ';  // U+2000 to U+203F, and the byte order mark.
      taken = 3;
    } else if (piece.starts_with('\xc2')) {
      simple += ' ';  // U+0080 to U+00BF.
      taken = 2;
    } else {
      simple += ascii_lower(piece.front());
    }
    piece.remove_prefix(std::min(taken, piece.size()));
  }
  return simple;
}

// The length of the word at the start of the text, which begins with a letter or digit.
std::size_t word_length(std::string_view text) {
  const auto continues = [&](std::size_t i) { return i < text.size() && is_alphanumeric(text[i]); };
  std::size_t end = 1;
  while (continues(end) || (continues(end + 1) && is_joiner(text[end]))) ++end;
  if (text.substr(end).starts_with("++")) return end + 2;
  if (end == 1 && text.substr(end).starts_with('#') && !continues(end + 1)) return end + 1;
  return end;
}

// French and Italian run an article or a pronoun into a word that starts with a vowel.
std::string_view without_elision(std::string_view word) {
  constexpr std::string_view kElided =
      " l d j m n s t c qu jusqu lorsqu puisqu quoiqu un all dall dell nell sull quest quell ";
  const std::size_t mark = word.find('\'');
  if (mark == std::string_view::npos) return word;
  const char next = word[mark + 1];
  const bool vowel = next == '\xc3' || next == '\xc5' ||
                     std::string_view("aeiouhy").find(next) != std::string_view::npos;
  const bool elided =
      vowel && kElided.find(std::string(" ").append(word.substr(0, mark)).append(" ")) !=
                   std::string_view::npos;
  return elided ? word.substr(mark + 1) : word;
}

std::string words_of(std::string_view piece) {
  std::string words(piece);
  std::ranges::transform(words, words.begin(), ascii_lower);
  // Most pieces are one plain word.
  if (words.size() >= 2 && words.size() <= PlainLanguage::kMaxWordBytes &&
      std::ranges::all_of(words, [](char c) { return c >= 'a' && c <= 'z'; })) {
    return std::move(words) + ' ';
  }
  const std::string simple = simplify(piece);
  words.clear();
  for (std::string_view rest = simple; !rest.empty();) {
    if (!is_alphanumeric(rest.front())) {
      rest.remove_prefix(1);
      continue;
    }
    std::string_view word = rest.substr(0, word_length(rest));
    rest.remove_prefix(word.size());
    if (word.ends_with("'s")) word.remove_suffix(2);
    word = without_elision(word);
    if (word.size() >= 2 && word.size() <= PlainLanguage::kMaxWordBytes &&
        std::ranges::any_of(word, is_letter)) {
      words.append(word).push_back(' ');
    }
  }
  return words;
}

}  // namespace

bool PlainLanguage::agrees_with_unicode(std::string_view text) {
  constexpr std::string_view kAlike = "ßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿ‘’‚“”„–—…•«»¡¿£°§©®\u00a0";
  while (!text.empty()) {
    const auto size =
        static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text.front())));
    if (size == 1 || (size > 1 && kAlike.find(text.substr(0, size)) == std::string_view::npos))
      return false;
    text.remove_prefix(std::clamp<std::size_t>(size, 1, text.size()));
  }
  return true;
}

std::vector<std::string> PlainLanguage::words(std::span<const std::string_view> pieces) const {
  std::vector<std::string> result(pieces.size());
  std::ranges::transform(pieces, result.begin(), words_of);
  return result;
}

}  // namespace killick
