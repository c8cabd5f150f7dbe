// The languages that have stop lists, and how a text's are told by those lists.
#include <algorithm>
#include <array>
#include <map>

#include "killick/error.h"
#include "killick/language.h"
#include "text/code_points.h"
#include "text/pieces.h"
#include "text/spelling.h"

namespace killick {
namespace {

struct KnownLanguage {
  std::string_view code;
  std::string_view name;  // For Snowball's stemmers, and for people.
};

// NOLINTBEGIN(modernize-use-designated-initializers): the table reads better without them.
constexpr auto kLanguages = std::to_array<KnownLanguage>({
    {"af", "afrikaans"},  {"ar", "arabic"},     {"az", "azerbaijani"}, {"bg", "bulgarian"},
    {"bn", "bengali"},    {"br", "breton"},     {"ca", "catalan"},     {"cs", "czech"},
    {"da", "danish"},     {"de", "german"},     {"el", "greek"},       {"en", "english"},
    {"eo", "esperanto"},  {"es", "spanish"},    {"et", "estonian"},    {"eu", "basque"},
    {"fa", "persian"},    {"fi", "finnish"},    {"fr", "french"},      {"ga", "irish"},
    {"gl", "galician"},   {"gu", "gujarati"},   {"ha", "hausa"},       {"he", "hebrew"},
    {"hi", "hindi"},      {"hr", "croatian"},   {"hu", "hungarian"},   {"hy", "armenian"},
    {"id", "indonesian"}, {"it", "italian"},    {"ja", "japanese"},    {"ko", "korean"},
    {"ku", "kurdish"},    {"la", "latin"},      {"lt", "lithuanian"},  {"lv", "latvian"},
    {"mr", "marathi"},    {"ms", "malay"},      {"nl", "dutch"},       {"no", "norwegian"},
    {"pl", "polish"},     {"pt", "portuguese"}, {"ro", "romanian"},    {"ru", "russian"},
    {"sk", "slovak"},     {"sl", "slovenian"},  {"so", "somali"},      {"st", "sesotho"},
    {"sv", "swedish"},    {"sw", "swahili"},    {"th", "thai"},        {"tl", "tagalog"},
    {"tr", "turkish"},    {"uk", "ukrainian"},  {"ur", "urdu"},        {"vi", "vietnamese"},
    {"yo", "yoruba"},     {"zh", "chinese"},    {"zu", "zulu"},
});
// NOLINTEND(modernize-use-designated-initializers)
constexpr std::string_view kEnglish = "english";

// Function words are a third or more of most prose, so a language that is a sixth of a corpus
// reaches this share. Words that only look like another language's stay well below it.
constexpr double kLeastShare = 0.05;
// A few common words, such as "die", "war" and "man", can be on a list by chance. Ten are not.
constexpr std::size_t kLeastWords = 10;
// Words that are on another language's list or not ASCII were 1% to 5% of English corpora with
// their stop words taken out, and over 8% of text in languages that have no list.
constexpr double kMostForeignShare = 0.07;

using Shares = std::map<std::string, double>;

// Summed in wider precision, so that lists which explain the same tokens tie.
double total_of(const Shares& shares) {
  long double total = 0;
  for (const auto& [word, share] : shares) total += share;
  return static_cast<double>(total);
}

Shares shares_on(const StopList& list, const Shares& shares) {
  Shares listed;
  for (const auto& word : list.words) {
    if (const auto found = shares.find(word); found != shares.end()) listed.insert(*found);
  }
  return listed;
}

// For text that has too few function words of any language, such as titles or keywords. The English
// list would take content words from other languages: "by" is a town in Danish.
bool could_be_english(const Shares& shares, const std::vector<StopList>& lists) {
  const Shares english =
      shares_on(*std::ranges::find(lists, kEnglish, &StopList::language), shares);
  Shares foreign = shares;
  std::erase_if(foreign, [](const auto& entry) { return is_ascii(entry.first); });
  for (const StopList& list : lists) foreign.merge(shares_on(list, shares));
  std::erase_if(foreign, [&](const auto& entry) { return english.contains(entry.first); });
  return total_of(foreign) <= std::max(kMostForeignShare, total_of(english));
}

// The list that explains the largest share, if any explains enough.
const StopList* best_list(const Shares& shares, const std::vector<StopList>& lists) {
  const StopList* best = nullptr;
  double best_share = 0;
  for (const StopList& list : lists) {
    const Shares listed = shares_on(list, shares);
    const double share = total_of(listed);
    if (listed.size() >= kLeastWords && share >= kLeastShare && share > best_share) {
      best = &list;
      best_share = share;
    }
  }
  return best;
}

// These languages join many function words to other words, so short texts have few that are listed.
// But each has letters of its own.
void add_languages_by_letters(const WordShares& frequent_words, std::vector<std::string>& found) {
  const auto add = [&](std::string_view language, const auto& is_of_language) {
    double total = 0;
    for (const auto& [word, share] : frequent_words) {
      if (is_of_language(word)) total += share;
    }
    if (total >= kLeastShare && std::ranges::find(found, language) == found.end()) {
      found.emplace_back(language);
    }
  };
  const auto has = [](bool (*is_of_script)(char32_t)) {
    return [=](const std::string& word) {
      return std::ranges::any_of(to_code_points(word), is_of_script);
    };
  };
  if (found.empty()) add("azerbaijani", has([](char32_t c) { return c == U'ə'; }));
  if (found.empty()) add("turkish", has([](char32_t c) { return c == U'ı'; }));
  add("arabic", [](const std::string& word) { return word.starts_with("ال"); });
  add("hebrew", has(is_hebrew_letter));
  add("japanese", has(is_kana));
  add("korean", has(is_hangul));
}

}  // namespace

std::vector<std::string> UnicodeLanguage::words(std::span<const std::string_view> pieces) const {
  std::vector<std::string_view> asked;
  std::ranges::remove_copy_if(pieces, std::back_inserter(asked), is_ascii);
  if (asked.empty()) return PlainLanguage().words(pieces);
  const std::vector<std::string> answers = normalise_(asked);
  if (answers.size() != asked.size()) throw Error("a Normaliser must answer for every piece");
  std::vector<std::string_view> normalised(pieces.begin(), pieces.end());
  auto answer = answers.begin();
  for (auto& piece : normalised) {
    if (!is_ascii(piece)) piece = *answer++;
  }
  return PlainLanguage().words(normalised);
}

std::vector<std::string> language_names() {
  std::vector<std::string> names;
  names.reserve(kLanguages.size());
  for (const KnownLanguage& language : kLanguages) names.emplace_back(language.name);
  return names;
}

std::string language_named(std::string_view name_or_code) {
  std::string wanted(name_or_code);
  std::ranges::transform(wanted, wanted.begin(), ascii_lower);
  for (const KnownLanguage& language : kLanguages) {
    if (wanted == language.name || wanted == language.code) return std::string(language.name);
  }
  auto names = language_names();
  std::ranges::sort(names);
  std::string listed;
  for (const auto& name : names) listed.append(listed.empty() ? "" : ", ").append(name);
  throw Error(ErrorCode::kInvalidOption,
              "'" + std::string(name_or_code) + "' is not one of the languages " + listed);
}

StopList stop_list_of(const std::string& language, const LanguageLibraries& libraries) {
  if (language == kEnglish) return {.language = language, .words = english_stop_words()};
  if (!libraries.stop_list) {
    throw Error("this program has no stop list for " + language +
                "; use the Python package, or lend one in LanguageLibraries");
  }
  return {.language = language, .words = libraries.stop_list(language)};
}

std::vector<std::string> detect_languages(const WordShares& frequent_words,
                                          const LanguageLibraries& libraries) {
  std::vector<StopList> lists;
  for (const auto& name : language_names()) {
    if (libraries.stop_list || name == kEnglish) lists.push_back(stop_list_of(name, libraries));
  }
  for (StopList& list : lists) add_respellings(list.words);
  Shares unexplained(frequent_words.begin(), frequent_words.end());
  std::vector<std::string> found;
  while (const StopList* best = best_list(unexplained, lists)) {
    found.push_back(best->language);
    for (const auto& word : best->words) unexplained.erase(word);
  }
  add_languages_by_letters(frequent_words, found);
  if (found.empty() && could_be_english(unexplained, lists)) found.emplace_back(kEnglish);
  return found;
}

}  // namespace killick
