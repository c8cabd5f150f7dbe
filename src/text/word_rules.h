// The words that an Analyzer keeps out, and the forms in which words are compared.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "killick/text.h"
#include "text/interner.h"
#include "text/prepared_analyzer.h"

namespace killick {

bool is_english_function_word(std::string_view word);

void sort_distinct(std::vector<std::string>& words);

std::vector<std::string_view> views_of(const std::vector<std::string>& words);

/// Appends, once each and in order, those of the words that the vocabulary lacks.
void append_new_words(std::span<const std::string_view> words,
                      std::vector<std::string>& vocabulary);

/// In the form that the text's words have, sorted. Tokens also stay as they are.
std::vector<std::string> normal_words(const std::vector<std::string>& listed,
                                      const Language& language, bool tokens);

/// Each word's stem, or nothing if there is no stemmer.
std::vector<std::string> stems_of(std::span<const std::string_view> words, const Stemmer& stemmer);

/// Takes the English list out of stop words that hold it, and returns it. It is public, so it may
/// stay readable. Nothing is known of the rest, which may be names.
std::vector<std::string> take_english_list(std::vector<std::string>& stop_words);

/// Whether an analyzer leaves a word out of every document. The stem is empty without a stemmer.
class StopWords {
 public:
  explicit StopWords(const Analyzer& analyzer);
  [[nodiscard]] bool has(std::string_view word, std::string_view stem) const;

 private:
  Interner listed_;
  const HiddenWords& hidden_;
};

/// For each word, why it may not enter a vocabulary, if so. Beyond the stop words, these are the
/// words in which a hidden word, an address or a contact number could be read, unless they are
/// among the kept words.
std::vector<std::optional<Removal>> barred_words(std::span<const std::string_view> words,
                                                 std::span<const std::string> stems,
                                                 const PreparedAnalyzer& prepared);

}  // namespace killick
