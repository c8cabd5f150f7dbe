// Prepares an Analyzer: for a new vocabulary from either kind of options, or for an update.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "killick/vocabulary.h"

namespace killick {

/// An Analyzer with what it has borrowed from the libraries, and the words that it must keep.
struct PreparedAnalyzer {
  Analyzer analyzer;
  std::shared_ptr<const Language> language;
  Stemmer stemmer;
  std::vector<std::string> kept_words;  // In normal form, and sorted.

  /// Throws Error if the libraries lack the analyzer's Language or its stemmer.
  static PreparedAnalyzer of(Analyzer analyzer, const LanguageLibraries& libraries,
                             const UserWords& words = {});

  /// The Language must outlive the result.
  static PreparedAnalyzer of(const VocabularyOptions& options, const TextSurvey& survey,
                             const Language& language);

  /// A model's own rules. One that learned from counts has none, and gets the stop lists of the
  /// text's languages, less its own words.
  static PreparedAnalyzer for_update(const EarlierWords& earlier, const TextSurvey& survey,
                                     const LanguageLibraries& libraries);
};

/// The Language of a new vocabulary, until the text's languages are known.
std::shared_ptr<const Language> latest_language(const Cleaning& cleaning,
                                                const LanguageLibraries& libraries);

/// A pointer that does not own it.
std::shared_ptr<const Language> borrowed(const Language& language);

/// The options that are saved for them. Throws Error if they are bad.
AnalyzerOptions checked_options(const VocabularyOptions& options);

/// Throws Error if a model of text is given tokens, or one of tokens text. Text is lowered and
/// tokens are not, so one word would enter twice.
void check_same_kind(const Analyzer& of_model, bool of_tokens);

}  // namespace killick
