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

void sort_distinct(std::vector<std::string>& words) {
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
}

std::vector<std::string_view> views_of(const std::vector<std::string>& words) {
  return {words.begin(), words.end()};
}

// A user's list may hold these too, but they are not private: "out" must not take "opt-out" along.
bool is_english_function_word(std::string_view word) {
  static const Interner english = [] {
    Interner words;
    for (const auto& listed : english_stop_words()) words.intern(listed);
    return words;
  }();
  return english.find(word) != Interner::kAbsent;
}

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

// A kept word stays on a list only if it is ambiguous, and so means something else there.
void spare(const std::vector<std::string>& kept_words, const Stemmer& stemmer,
           TextSettings& settings) {
  const auto is_kept = [&](const auto& word) {
    return std::ranges::binary_search(kept_words, word);
  };
  std::erase_if(settings.stop_words, is_kept);
  for (StopList& list : settings.stop_lists) {
    std::erase_if(list.words, [&](const auto& word) {
      return is_kept(word) && !std::ranges::binary_search(list.ambiguous, word);
    });
  }
  settings.hidden_words.remove(
      HiddenWords::of(kept_words, stems_of(views_of(kept_words), stemmer)));
}

}  // namespace

std::vector<std::string> normal_words(const std::vector<std::string>& listed,
                                      const Language& language, bool tokens) {
  std::vector<std::string> words = tokens ? listed : std::vector<std::string>();
  for (const auto& some : language.words(views_of(listed))) {
    for_each_word(some, [&](std::string_view word) { words.emplace_back(word); });
  }
  sort_distinct(words);
  return words;
}

std::vector<std::string> kept_words_of(const VocabularyOptions& options, const Language& language,
                                       bool tokens) {
  std::vector<std::string> kept = options.kept_words;
  std::erase_if(kept, [](const auto& word) { return !find_addresses(word).empty(); });
  return normal_words(kept, language, tokens);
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

std::vector<StopList> normal_stop_lists(const VocabularyOptions& options, const Language& language,
                                        bool tokens) {
  std::vector<StopList> lists;
  lists.reserve(options.stop_lists.size());
  for (const StopList& list : options.stop_lists) {
    lists.push_back(
        {.language = list.language, .words = normal_words(list.words, language, tokens)});
  }
  return lists;
}

TextSettings settings_for(const VocabularyOptions& options, const Language& language, bool tokens,
                          const MeasureUsage& measure) {
  TextSettings settings = options.earlier_settings.value_or(TextSettings());
  settings.language = tokens ? std::string(TextSettings::kTokens) : language.name();
  // Even the update of a model that does not clean its text must let no address in.
  settings.cleaning = Cleaning::all();
  settings.stemmer = options.stemmer_name;
  settings.phrases = options.phrases;
  if (options.earlier_settings) return settings;

  std::vector<std::string> own = options.stop_words;
  settings.stop_words = take_english_list(own);
  settings.hidden_words = hide_words(own, language, options.stemmer);
  settings.hidden_words.add(options.hidden_words);
  if (!options.stemmer) settings.hidden_words.stems.clear();

  auto lists = normal_stop_lists(options, language, tokens);
  if (lists.size() == 1) {
    std::ranges::move(lists.front().words, std::back_inserter(settings.stop_words));
  } else if (lists.size() > 1) {
    settings.stop_lists = std::move(lists);
    compare_languages(
        options.stop_list_usage.empty() ? measure(settings.stop_lists) : options.stop_list_usage,
        settings);
  }
  sort_distinct(settings.stop_words);
  spare(kept_words_of(options, language, tokens), options.stemmer, settings);
  return settings;
}

StopWords::StopWords(const TextSettings& settings) : hidden_(settings.hidden_words) {
  for (const auto& word : settings.stop_words) listed_.intern(word);
  // A word on every list goes even from a document that gives no other sign of its language.
  const ListedWords by_language(settings.stop_lists);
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
                                                 const TextSettings& settings,
                                                 const Language& language,
                                                 const std::vector<std::string>& kept_words) {
  const StopWords stop_words(settings);
  const HiddenWords& hidden = settings.hidden_words;
  const bool tokens = settings.language == TextSettings::kTokens;
  // Tokens keep their capitals and punctuation, behind which a hidden word is as readable.
  const auto normal =
      tokens && !hidden.empty() ? language.words(words) : std::vector<std::string>();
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
    if (std::ranges::binary_search(kept_words, word)) continue;
    if (stop_words.has(word, stems.empty() ? std::string_view() : stems[i]) || shows_hidden(i)) {
      reasons[i] = Removal::kStopWord;
    } else if (holds_contact_number(word, tokens) || (tokens && !find_addresses(word).empty())) {
      reasons[i] = Removal::kContactDetail;
    }
  }
  return reasons;
}

}  // namespace killick
