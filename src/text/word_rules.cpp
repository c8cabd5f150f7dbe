#include "text/word_rules.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include "killick/error.h"
#include "text/contact_details.h"
#include "text/document_languages.h"
#include "text/token_stream.h"

namespace killick {
namespace {

// Of the English list. Seeds may have taken a few words out, and the list changes with the version.
constexpr double kMostOfList = 0.8;
// A shorter part of a compound is more likely an affix, as in "co-op", than a hidden word.
constexpr std::size_t kLeastPartBytes = 3;
// A hidden word that is itself a compound is sought up to this many parts.
constexpr std::size_t kMostParts = 4;

// The runs of letters, such as "smith" and "jones" in "smith-jones2".
std::vector<Stretch> parts_of(std::string_view word) {
  std::vector<Stretch> parts;
  for (std::size_t at = 0; at < word.size(); ++at) {
    const auto byte = static_cast<unsigned char>(word[at]);
    if (byte < 0x80 && (byte < 'a' || byte > 'z')) continue;
    if (parts.empty() || parts.back().end < at) parts.push_back({.begin = at, .end = at});
    ++parts.back().end;
  }
  return parts;
}

// A user's list may hold function words too. They are not private: "out" must not take "opt-out"
// along.
bool shows_hidden_word(std::string_view word, const HiddenWords& hidden) {
  const auto is_hidden = [&](std::string_view some) {
    return hidden.has_word(some) && !is_english_function_word(some);
  };
  if (is_hidden(word)) return true;
  const auto parts = parts_of(word);
  for (std::size_t first = 0; first < parts.size(); ++first) {
    for (std::size_t last = first; last < std::min(parts.size(), first + kMostParts); ++last) {
      const auto some = word.substr(parts[first].begin, parts[last].end - parts[first].begin);
      if (some.size() >= kLeastPartBytes && is_hidden(some)) return true;
    }
  }
  return false;
}

}  // namespace

bool is_english_function_word(std::string_view word) {
  static const Interner english = [] {
    Interner words;
    for (const auto& listed : english_stop_words()) words.intern(listed);
    return words;
  }();
  return english.find(word) != Interner::kAbsent;
}

void sort_distinct(std::vector<std::string>& words) {
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
}

std::vector<std::string_view> views_of(const std::vector<std::string>& words) {
  return {words.begin(), words.end()};
}

void append_new_words(std::span<const std::string_view> words,
                      std::vector<std::string>& vocabulary) {
  Interner known;
  for (const auto& word : vocabulary) known.intern(word);
  for (const auto word : words) {
    const std::size_t before = known.size();
    if (known.intern(word) == before) vocabulary.emplace_back(word);
  }
}

std::vector<std::string> normal_words(const std::vector<std::string>& listed,
                                      const Language& language, bool tokens) {
  std::vector<std::string> words = tokens ? listed : std::vector<std::string>();
  for (const auto& some : language.words(views_of(listed))) {
    for_each_word(some, [&](std::string_view word) { words.emplace_back(word); });
  }
  sort_distinct(words);
  return words;
}

std::vector<std::string> stems_of(std::span<const std::string_view> words, const Stemmer& stemmer) {
  if (!stemmer) return {};
  auto stems = stemmer(words);
  if (stems.size() != words.size()) throw Error("a Stemmer must answer for every word");
  return stems;
}

HiddenWords hide_words(const std::vector<std::string>& words, const Language& language,
                       const Stemmer& stemmer) {
  const auto forms = normal_words(words, language, true);
  auto stemmed = views_of(forms);
  std::erase_if(stemmed, is_english_function_word);
  return HiddenWords::of(forms, stems_of(stemmed, stemmer));
}

std::vector<std::string> take_english_list(std::vector<std::string>& stop_words) {
  std::vector<std::string> english;
  std::ranges::copy_if(stop_words, std::back_inserter(english), is_english_function_word);
  sort_distinct(english);
  const auto listed = static_cast<double>(english_stop_words().size());
  if (static_cast<double>(english.size()) < kMostOfList * listed) return {};
  std::erase_if(stop_words, is_english_function_word);
  return english;
}

StopWords::StopWords(const Analyzer& analyzer) : hidden_(analyzer.hidden_words) {
  for (const auto& word : analyzer.stop_words) listed_.intern(word);
  // A word on every list goes even from a document that gives no other sign of its language.
  const ListedWords by_language(analyzer.stop_lists);
  for (std::size_t id = 0; id < by_language.words.size(); ++id) {
    const auto lists = static_cast<std::size_t>(std::popcount(by_language.lists_of[id]));
    if (lists == by_language.lists) listed_.intern(by_language.words[id]);
  }
}

bool StopWords::has(std::string_view word, std::string_view stem) const {
  return listed_.find(word) != Interner::kAbsent || hidden_.has_word(word) ||
         hidden_.has_stem(stem);
}

std::vector<std::optional<Removal>> barred_words(std::span<const std::string_view> words,
                                                 std::span<const std::string> stems,
                                                 const PreparedAnalyzer& prepared) {
  const Analyzer& analyzer = prepared.analyzer;
  const StopWords stop_words(analyzer);
  const HiddenWords& hidden = analyzer.hidden_words;
  const bool tokens = analyzer.from_tokens();
  // Tokens keep their capitals and punctuation, behind which a hidden word is as readable.
  const auto normal =
      tokens && !hidden.empty() ? prepared.language->words(words) : std::vector<std::string>();
  const auto shows_hidden = [&](std::size_t i) {
    if (hidden.empty()) return false;
    bool shown = !stems.empty() && shows_hidden_word(stems[i], hidden);
    for_each_word(tokens ? std::string_view(normal.at(i)) : words[i],
                  [&](std::string_view word) { shown = shown || shows_hidden_word(word, hidden); });
    return shown;
  };

  std::vector<std::optional<Removal>> reasons(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (std::ranges::binary_search(prepared.kept_words, word)) continue;
    if (stop_words.has(word, stems.empty() ? std::string_view() : stems[i]) || shows_hidden(i)) {
      reasons[i] = Removal::kStopWord;
    } else if (holds_contact_number(word, tokens) || (tokens && !find_addresses(word).empty())) {
      reasons[i] = Removal::kContactDetail;
    }
  }
  return reasons;
}

}  // namespace killick
