// What depends on a language or a script. The library has plain rules and the English stop list.
// Its host, such as the Python package, lends it the rest.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "killick/filters.h"

namespace killick {

/// What is particular to a language or a script: normal forms, case and word breaks.
class Language {
 public:
  virtual ~Language() = default;

  /// Recorded in a model, so that its user can apply the same processing.
  [[nodiscard]] virtual std::string name() const = 0;

  /// The words of each piece, with a space after each word. Runs on the caller's thread.
  [[nodiscard]] virtual std::vector<std::string> words(
      std::span<const std::string_view> pieces) const = 0;
};

/// Rules that need no Unicode data. ASCII letters are lowered; other characters count as letters
/// and stay as they are, except for Latin-1 and general punctuation. A word needs a letter and two
/// bytes. It may hold single ' . - _ & between its characters and end in ++ or #, and it loses a
/// final 's and an elided article such as l'.
class PlainLanguage : public Language {
 public:
  static constexpr std::string_view kName = "plain";
  /// Longer runs of letters are encoded data, not words.
  static constexpr std::size_t kMaxWordBytes = 200;

  [[nodiscard]] std::string name() const override { return std::string(kName); }

  /// Whether the text is such that these rules give the same words as Unicode's: ASCII, the small
  /// letters of Latin-1, and common punctuation.
  static bool agrees_with_unicode(std::string_view text);

  [[nodiscard]] std::vector<std::string> words(
      std::span<const std::string_view> pieces) const override;
};

/// The plain rules, after a Unicode library has normalised the pieces that are not ASCII.
class UnicodeLanguage : public Language {
 public:
  static constexpr std::string_view kName = "unicode";
  /// Of the rules that a Normaliser follows for a new vocabulary.
  static constexpr int kLatestVersion = 2;

  /// Gives each piece in lower case and form NFKC, with spaces between its words.
  using Normaliser = std::function<std::vector<std::string>(std::span<const std::string_view>)>;

  explicit UnicodeLanguage(Normaliser normalise) : normalise_(std::move(normalise)) {}

  [[nodiscard]] std::string name() const override { return std::string(kName); }

  [[nodiscard]] std::vector<std::string> words(
      std::span<const std::string_view> pieces) const override;

 private:
  Normaliser normalise_;
};

/// Gives the stem of each word.
using Stemmer = std::function<std::vector<std::string>(std::span<const std::string_view>)>;

/// What finds the words of Japanese or Korean, which join particles and endings to them.
struct WordSplitter {
  std::string language;
  /// The host's name for a library and its dictionary. One name always gives the same words.
  std::string name;

  bool operator==(const WordSplitter&) const = default;
};

/// What a host lends. Any of these may be missing, and work that needs it is then refused.
// NOLINTBEGIN(readability-redundant-member-init): callers may then leave members out unwarned.
struct LanguageLibraries {
  /// The Language for a version of the rules for Unicode. Without it, PlainLanguage serves.
  std::function<std::shared_ptr<const Language>(int unicode_version)> language = {};
  /// Snowball's algorithm for one of `language_names`.
  std::function<Stemmer(const std::string& language)> stemmer = {};
  /// The function words of one of `language_names` but English, in lower case and form NFKC.
  std::function<std::vector<std::string>(const std::string& language)> stop_list = {};
  /// The name of the splitter that a new vocabulary in this language is to use, or else nothing.
  std::function<std::string(const std::string& language)> splitter_name = {};
  /// The Language that reads each piece which has some of the splitter's script.
  std::function<std::shared_ptr<const Language>(const WordSplitter&)> splitter = {};
};
// NOLINTEND(readability-redundant-member-init)

/// A Language that gives one word for all the spellings of each of `language`'s words, and takes
/// off their articles and endings. Some rules are for all text, and others for the `languages`.
std::shared_ptr<const Language> with_spelling(std::shared_ptr<const Language> language,
                                              std::span<const std::string> languages = {},
                                              std::span<const WordSplitter> splitters = {},
                                              const LanguageLibraries& libraries = {});

/// The English names of the languages that have a stop list, in the order of their codes.
std::vector<std::string> language_names();

/// The name of a language that is given by that name or by its two-letter code. Throws Error.
std::string language_named(std::string_view name_or_code);

/// English function words: articles, pronouns, prepositions, conjunctions, auxiliaries and the
/// like.
std::vector<std::string> english_stop_words();

/// The function words of a language. Throws Error if the libraries lack them.
StopList stop_list_of(const std::string& language, const LanguageLibraries& libraries);

/// A text's commonest words, each with its share of all the tokens.
using WordShares = std::vector<std::pair<std::string, double>>;

/// How many words `detect_languages` should be given.
constexpr std::size_t kWordsForDetection = 1000;

/// The languages whose stop words make up much of the text, the largest first. Each must explain
/// words that the earlier ones do not. Text that shows no language counts as English, unless it
/// looks foreign: then the result is empty.
std::vector<std::string> detect_languages(const WordShares& frequent_words,
                                          const LanguageLibraries& libraries);

/// The words as given, in the form that a text's words have, and with a stemmer their stems.
HiddenWords hide_words(const std::vector<std::string>& words,
                       const Language& language = PlainLanguage(), const Stemmer& stemmer = {});

/// The same before a text's languages are known, in the form that each of them would give.
HiddenWords hide_words_in_any_language(const std::vector<std::string>& words,
                                       const LanguageLibraries& libraries);

}  // namespace killick
