// TextSettings as the model file and the corpus manifest hold them.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "killick/error.h"
#include "killick/text.h"
#include "text/word_rules.h"

namespace killick {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Cleaning, addresses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(HiddenWords, words, stems)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StopList, language, words, ambiguous)

/// Calls visit(name, field) for each. In a model's header every name must sort after "content".
template <class Settings, class Visit>
void for_each_text_setting(Settings& settings, Visit visit) {
  visit("language", settings.language);
  visit("unicode_version", settings.unicode_version);
  visit("text_cleaning", settings.cleaning);
  visit("stop_words", settings.stop_words);
  visit("stop_lists", settings.stop_lists);
  visit("hidden_words", settings.hidden_words);
  visit("stemmer", settings.stemmer);
  visit("phrases", settings.phrases);
  visit("tokeniser", settings.tokeniser);
}

/// Brings up to date the settings of model format 3 or corpus format 1. Those held the user's stop
/// words and the languages' in one readable list, which applies to every document.
inline void migrate_text_settings(TextSettings& settings) {
  settings.unicode_version = 1;
  std::vector<std::string> others = std::move(settings.stop_words);
  settings.stop_words = take_english_list(others);
  settings.hidden_words = HiddenWords::of(others);
}

/// Throws Error for settings that a file should not hold.
inline void check_text_settings(const TextSettings& settings) {
  if (settings.unicode_version > TextSettings::kUnicodeVersion) {
    throw Error("its rules for Unicode are newer than this killick has; upgrade killick");
  }
  if (!std::ranges::is_sorted(settings.hidden_words.words) ||
      !std::ranges::is_sorted(settings.hidden_words.stems)) {
    throw Error("its hidden words are out of order");
  }
}

}  // namespace killick
