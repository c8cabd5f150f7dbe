// From a caller's options to the settings that a model saves, and the words that those keep out.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "killick/text.h"
#include "text/interner.h"

namespace killick {

/// In the form that the text's words have, sorted. Tokens also stay as they are.
std::vector<std::string> normal_words(const std::vector<std::string>& listed,
                                      const Language& language, bool tokens);

/// The same for the options' kept words, of which an e-mail address cannot be one.
std::vector<std::string> kept_words_of(const VocabularyOptions& options, const Language& language,
                                       bool tokens);

/// Each word's stem, or nothing if there is no stemmer.
std::vector<std::string> stems_of(std::span<const std::string_view> words, const Stemmer& stemmer);

/// Takes the English list out of stop words that hold it, and returns it. It is public, so it may
/// stay readable. Nothing is known of the rest, which may be names.
std::vector<std::string> take_english_list(std::vector<std::string>& stop_words);

/// The options' lists in normal form.
std::vector<StopList> normal_stop_lists(const VocabularyOptions& options, const Language& language,
                                        bool tokens);

/// `measure` gives the usage of several stop lists (document_languages.h), if the options lack it.
using MeasureUsage = std::function<std::vector<double>(const std::vector<StopList>&)>;
TextSettings settings_for(const VocabularyOptions& options, const Language& language, bool tokens,
                          const MeasureUsage& measure);

/// Whether the settings leave a word out of every document. The stem is empty without a stemmer.
class StopWords {
 public:
  explicit StopWords(const TextSettings& settings);
  [[nodiscard]] bool has(std::string_view word, std::string_view stem) const;

 private:
  Interner listed_;
  const HiddenWords& hidden_;
};

/// For each word, why it may not enter a vocabulary, if so. Beyond the stop words, these are the
/// words in which a hidden word, an address or a contact number could be read, unless they are
/// among the sorted `kept_words`.
std::vector<std::optional<Removal>> barred_words(std::span<const std::string_view> words,
                                                 std::span<const std::string> stems,
                                                 const TextSettings& settings,
                                                 const Language& language,
                                                 const std::vector<std::string>& kept_words);

}  // namespace killick
