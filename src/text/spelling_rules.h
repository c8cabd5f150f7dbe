// The rules that make one word of a word's spellings. Each sees one piece or one word and nothing
// around it, so it runs once for each distinct piece, and gives the same in any document.
//
//     piece -> respell_piece -> a Language: case, NFKC, word breaks -> respell_word -> word
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace killick {

class Rewriter;

/// The rules that would do harm in another language. By default there are none.
struct SpellingRules {
  enum class Turkic : std::uint8_t { kNo, kTurkish, kAzerbaijani };
  enum class ArabicScript : std::uint8_t { kUnknown, kArabic, kPersian, kUrdu };
  enum class HookedS : std::uint8_t { kAsWritten, kComma, kCedilla };

  /// What a language joins on with a mark. If none is listed, whatever follows the mark is one.
  struct Suffixes {
    char32_t mark;
    std::u32string_view listed;
    bool operator==(const Suffixes&) const = default;
  };

  /// Where languages disagree, the earlier one decides.
  static SpellingRules of(std::span<const std::string> languages);

  Turkic turkic = Turkic::kNo;
  ArabicScript arabic_script = ArabicScript::kUnknown;
  HookedS hooked_s = HookedS::kAsWritten;
  bool capital_nouns = false;
  bool hebrew_prefixes = false;
  bool vietnamese_tones = false;
  std::vector<Suffixes> suffixes;

  bool operator==(const SpellingRules&) const = default;
};

/// Stands between the two steps for the apostrophe of Breton's letter c'h, which is no elision.
constexpr char32_t kApostropheInLetter = U'ꞌ';

/// Whatever needs the capitals or the marks that a Language takes away.
std::u32string respell_piece(std::u32string piece, const SpellingRules& rules);

/// One spelling for a word in lower case and form NFKC. It is empty if no word is left.
std::u32string respell_word(std::u32string word, const SpellingRules& rules);

/// The word without the articles and endings that can be told from it with no dictionary.
std::u32string without_affixes(std::u32string word, const SpellingRules& rules);

/// Whether it is on the English stop list, in any case.
bool is_english_stop_word(std::u32string_view word);

/// Hebrew acronyms are mostly typed with a quotation mark, which would end a piece. This puts the
/// proper mark, gershayim, in its place.
void join_hebrew_acronyms(Rewriter& text);

}  // namespace killick
