// The letters and marks that writers of one word disagree on.
#include <algorithm>

#include "text/code_points.h"
#include "text/spelling_rules.h"

namespace killick {
namespace {

using Text = std::u32string_view;
using ArabicScript = SpellingRules::ArabicScript;
using HookedS = SpellingRules::HookedS;

// Puts each letter of `from` in the place of the one that stands with it in `to`.
void translate(std::u32string& word, Text from, Text to) {
  for (char32_t& c : word) {
    if (const auto at = from.find(c); at != Text::npos) c = to[at];
  }
}

// Most writers leave these out.
bool is_optional_mark(char32_t before, char32_t c) {
  constexpr char32_t kTatweel = 0x0640;
  constexpr char32_t kNukta = 0x093C;
  if (c == 0x0300 || c == 0x0301) return is_cyrillic(before);  // Stress.
  if (c == 0x0307) return before == U'i';                      // Left by lowering İ elsewhere.
  // Under these two it makes letters of Hindi's own, which are always written.
  if (c == kNukta) return !is_among(before, U"डढ");
  const bool niqqud = is_between(c, 0x0591, 0x05C7);
  const bool harakat = is_between(c, 0x064B, 0x065F) || c == 0x0670;
  const bool quranic = is_between(c, 0x0610, 0x061A) || is_between(c, 0x06D6, 0x06ED);
  return niqqud || harakat || quranic || c == kTatweel;
}

std::u32string without_optional_marks(Text word) {
  std::u32string bare;
  bare.reserve(word.size());
  for (const char32_t c : word) {
    if (c == U'ß') {
      bare += U"ss";
    } else if (!is_optional_mark(bare.empty() ? U' ' : bare.back(), c)) {
      bare += c;
    }
  }
  return bare;
}

// Keyboards differ in yeh, kaf and heh, so each language gets the letters of its own.
void unify_keyboards(std::u32string& word, ArabicScript script) {
  if (script == ArabicScript::kUnknown) {
    const bool persian = word.find_first_of(U"پچژگٹڈڑںھہے") != Text::npos;
    script = persian ? ArabicScript::kPersian : ArabicScript::kArabic;
  }
  if (script == ArabicScript::kArabic) {
    translate(word, U"\u06cc\u06a9\u0671", U"\u064a\u0643\u0627");
  } else {
    translate(word, U"\u064a\u0649\u0643\u06c0", U"\u06cc\u06cc\u06a9\u0647");
  }
  if (script == ArabicScript::kUrdu) translate(word, U"\u0647\u06c2", U"\u06c1\u06c1");
}

void unify_alefs(std::u32string& word, ArabicScript script) {
  translate(word, U"\u0623\u0625\u0671", U"\u0627\u0627\u0627");
  if (script == ArabicScript::kArabic) translate(word, U"\u0622", U"\u0627");
  // With a yeh, the preposition "on" would be the name Ali.
  if (word != U"على" && word != U"وعلى") translate(word, U"\u0649", U"\u064a");
}

// The tone of a final oa, oe or uy is written on either vowel. This puts it on the first.
void move_vietnamese_tone(std::u32string& word) {
  if (word.size() < 2 || word.starts_with(U"qu")) return;
  char32_t& first = word[word.size() - 2];
  char32_t& second = word.back();
  const auto move = [&](Text firsts, Text seconds) {
    const auto tone = seconds.find(second);
    if (first != firsts.front() || tone == Text::npos) return;
    first = firsts[tone];
    second = seconds.front();
  };
  move(U"oòóỏõọ", U"aàáảãạ");
  move(U"oòóỏõọ", U"eèéẻẽẹ");
  move(U"uùúủũụ", U"yỳýỷỹỵ");
}

// Hindi writes a nasal before a stop of its own kind either as half a letter or as a dot above.
void write_nasals_as_anusvara(std::u32string& word) {
  constexpr char32_t kVirama = 0x094D;
  constexpr char32_t kAnusvara = 0x0902;
  constexpr char32_t kStopsOfAKind = 4;  // They come just before their nasal in the alphabet.
  const auto is_stop_of = [](char32_t nasal, char32_t c) {
    return is_among(nasal, U"ङञणनम") && is_between(c, nasal - kStopsOfAKind, nasal - 1);
  };
  std::size_t kept = 0;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const bool is_half_nasal =
        i > 0 && i + 2 < word.size() && word[i + 1] == kVirama && is_stop_of(word[i], word[i + 2]);
    word[kept++] = is_half_nasal ? kAnusvara : word[i];
    if (is_half_nasal) ++i;
  }
  word.resize(kept);
}

void unify_letters(std::u32string& word, const SpellingRules& rules) {
  translate(word, U"ёѐѝ", U"ееи");
  translate(word, U"άέήίόύώΐΰ", U"αεηιουωϊϋ");
  if (word.size() > 1 && word.ends_with(U'σ')) word.back() = U'ς';
  translate(word, U"\u0929\u0931\u0934\u0901", U"\u0928\u0930\u0933\u0902");  // Nukta; nasals.
  write_nasals_as_anusvara(word);
  translate(word, U"ţ", U"ț");
  if (rules.hooked_s == HookedS::kComma) translate(word, U"ş", U"ș");
  if (rules.hooked_s == HookedS::kCedilla) translate(word, U"ș", U"ş");
  if (rules.vietnamese_tones) move_vietnamese_tone(word);
  std::ranges::replace(word, kApostropheInLetter, U'\'');
}

// U.S.A. is USA. But U.S. must not become "us", nor i.e. the name of a browser.
void join_initials(std::u32string& word) {
  if (word.size() < 3 || word.size() % 2 == 0 || word[1] != U'.') return;
  std::u32string letters;
  for (std::size_t i = 0; i < word.size(); i += 2) {
    if (is_between(word[i], U'0', U'9') || (i > 0 && word[i - 1] != U'.')) return;
    letters += word[i];
  }
  if (!is_english_stop_word(letters) && !is_english_stop_word(word)) word = std::move(letters);
}

}  // namespace

std::u32string respell_word(std::u32string word, const SpellingRules& rules) {
  const std::size_t written = word.size();
  if (std::ranges::any_of(word, [](char32_t c) { return c >= 0x80; })) {
    word = without_optional_marks(word);
    unify_letters(word, rules);
  }
  const bool in_arabic_script = std::ranges::any_of(word, is_arabic_letter);
  if (in_arabic_script) unify_keyboards(word, rules.arabic_script);
  // A hamza shows that an alef is not the article's, so it stays until the article has gone.
  word = without_affixes(std::move(word), rules);
  if (in_arabic_script) unify_alefs(word, rules.arabic_script);
  join_initials(word);
  if (word.size() < std::min<std::size_t>(written, 2)) word.clear();
  // An elision may have left one letter, as in jusqu'à and c'è.
  if (word.size() == 1 && is_latin_letter(word.front())) word.clear();
  return word;
}

}  // namespace killick
