// Which rules each language has, and the articles and endings that it joins to a word.
#include <algorithm>
#include <array>

#include "text/code_points.h"
#include "text/spelling_rules.h"

namespace killick {
namespace {

using Text = std::u32string_view;
using ArabicScript = SpellingRules::ArabicScript;
using HookedS = SpellingRules::HookedS;
using Turkic = SpellingRules::Turkic;

struct SuffixesOfLanguage {
  std::string_view language;
  char32_t mark;
  Text listed;
};

// Finnish and Swedish use a colon, which parts words already, so their stop lists have the endings.
// NOLINTBEGIN(modernize-use-designated-initializers): the table reads better without them.
constexpr auto kSuffixes = std::to_array<SuffixesOfLanguage>({
    {"turkish", U'\'', U""},
    {"azerbaijani", U'\'', U""},
    {"azerbaijani", U'-', U" a ə ya yə da də dan dən ın in un ün nın nin nun nün ı i u ü nı ni "},
    {"polish", U'\'', U" a u e em ie ego emu m owi om ów ami ach y "},
    {"polish", U'-', U" a u em ie cie zie owi om ów ami ach y owski owy "},
    {"hungarian", U'-',
     U" t at et ot öt ba be ban ben ból ből ra re ról ről n on en ön nak nek nál nél hoz hez höz "
     U"tól től val vel ig ért ként s as es os ös i beli "},
    {"finnish", U'\'', U" n ta tä ssa ssä sta stä lla llä lle lta ltä hun hyn ksi "},
    {"romanian", U'-', U" ul ului uri urile urilor "},
    {"catalan", U'\'', U" l ls m n ns t "},
    {"catalan", U'-', U" lo la los les li me te se nos vos ne hi ho "},
    {"french", U'-', U" je tu il elle on nous vous ils elles ce moi toi lui le la les t ci là "},
});
// NOLINTEND(modernize-use-designated-initializers)

// These only look as if they had a suffix.
constexpr Text kWholeWords = U" rendez-vous kur'an ";

Text without_suffixes(Text word, const SpellingRules::Suffixes& suffixes) {
  for (auto mark = word.rfind(suffixes.mark); mark != Text::npos;
       mark = word.rfind(suffixes.mark)) {
    const Text stem = word.substr(0, mark);
    const bool is_suffix = suffixes.listed.empty()
                               ? stem != U"o"  // As in O'Brien.
                               : is_listed(word.substr(mark + 1), suffixes.listed);
    if (!is_suffix || is_listed(word, kWholeWords) || is_english_stop_word(word)) break;
    word = stem;
  }
  return word;
}

// PlainLanguage takes off the commonest, and only before a vowel.
Text without_elisions(Text word) {
  constexpr Text kElided =
      U" l qu un all dall dell nell sull coll quest quell agl dagl degl negl sugl gl anch com cos "
      U"dov quand quant senz tutt nessun ciascun mezz bell buon ";
  for (auto mark = word.find(U'\''); mark != Text::npos; mark = word.find(U'\'')) {
    if (!is_listed(word.substr(0, mark), kElided)) break;
    word.remove_prefix(mark + 1);
  }
  return word;
}

// The article, with any conjunction or preposition before it. Without the article, such a letter
// cannot be told from a word's own first letter.
Text without_arabic_article(Text word) {
  constexpr auto kArticles = std::to_array<Text>(
      {U"ال", U"وال", U"بال", U"كال", U"فال", U"لل", U"وبال", U"ولل", U"فبال", U"فلل"});
  // These begin with the same letters, or do so when their hamza is left out.
  constexpr auto kOwnBeginnings =
      std::to_array<Text>({U"التزام", U"التهاب", U"التحاق", U"التقاط", U"التماس", U"الماني",
                           U"الكترون", U"العاب", U"الوان", U"الغاء", U"الزامي"});
  constexpr Text kOwnWords = U" الله اللهم الاف الية والدته والدها والدتي والدين والديه بالونات ";
  const auto begins = [&](Text beginning) { return word.starts_with(beginning); };
  const auto* article = std::ranges::find_if(kArticles, begins);
  if (article == kArticles.end() || std::ranges::any_of(kOwnBeginnings, begins) ||
      is_listed(word, kOwnWords)) {
    return word;
  }
  // With less left, it is more likely such a word as والدة or بالغة.
  const std::size_t least_left = article == kArticles.begin() ? 2 : 3;
  return word.size() >= article->size() + least_left ? word.substr(article->size()) : word;
}

// "And" before another particle's letter, and "when". Thousands of words begin with the letters of
// the article and the prepositions, so those stay.
Text without_hebrew_conjunction(Text word) {
  constexpr std::size_t kLeastLeft = 3;
  constexpr Text kOwnWords = U" כשרון כשלון כשרות כשירות כשלים כשרים כשרונות כשלונות ";
  if (word.size() > kLeastLeft && word.starts_with(U'ו') && is_among(word[1], U"הבלמכש")) {
    word.remove_prefix(1);
  }
  if (word.size() >= 2 + kLeastLeft && word.starts_with(U"כש") && !is_listed(word, kOwnWords)) {
    word.remove_prefix(2);
  }
  return word;
}

void add_rules_of(std::string_view language, SpellingRules& rules) {
  if (language == "turkish" || language == "azerbaijani") {
    rules.turkic = language == "turkish" ? Turkic::kTurkish : Turkic::kAzerbaijani;
    rules.hooked_s = HookedS::kCedilla;
  }
  if (language == "romanian") rules.hooked_s = HookedS::kComma;
  if (language == "arabic") rules.arabic_script = ArabicScript::kArabic;
  if (language == "persian" || language == "kurdish") rules.arabic_script = ArabicScript::kPersian;
  if (language == "urdu") rules.arabic_script = ArabicScript::kUrdu;
  if (language == "hebrew") rules.hebrew_prefixes = true;
  if (language == "vietnamese") rules.vietnamese_tones = true;
  for (const auto& [name, mark, listed] : kSuffixes) {
    if (name == language) rules.suffixes.push_back({.mark = mark, .listed = listed});
  }
}

}  // namespace

SpellingRules SpellingRules::of(std::span<const std::string> languages) {
  SpellingRules rules;
  // From the last, so that the earlier ones overrule it.
  for (std::size_t rank = languages.size(); rank-- > 0;) {
    add_rules_of(languages[rank], rules);
  }
  rules.capital_nouns = !languages.empty() && languages.front() == "german";
  return rules;
}

std::u32string without_affixes(std::u32string word, const SpellingRules& rules) {
  Text bare = without_elisions(word);
  for (const auto& suffixes : rules.suffixes) bare = without_suffixes(bare, suffixes);
  if (rules.arabic_script == ArabicScript::kArabic) {
    bare = without_arabic_article(bare);
  }
  if (rules.hebrew_prefixes) bare = without_hebrew_conjunction(bare);
  if (bare.size() == word.size()) return word;
  // As in 2020'de.
  const bool is_number = bare.find_first_not_of(U"0123456789.-_&'") == Text::npos;
  return is_number ? std::u32string() : std::u32string(bare);
}

}  // namespace killick
