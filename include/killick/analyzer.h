// How text becomes words. An Analyzer is prepared once, from the user's options and the text that a
// vocabulary is chosen from. Models and corpora save it, so that new text is treated the same.
//
// A text goes through these steps, in this order:
//
//     clean    take out what is not words                          `cleaning`
//     split    cut it into words, and bring them to normal form    `language`, `tokeniser`
//     filter   take out boilerplate, and then stop words           `boilerplate` to `hidden_words`
//     join     count a stem's forms as one, and pairs as phrases   `stemmer`, `options.phrases`
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "killick/boilerplate.h"
#include "killick/filters.h"
#include "killick/language.h"
#include "killick/passages.h"

namespace killick {

/// Which function words are left out. The user's own stop words always are.
enum class StopListChoice : std::uint8_t {
  kOfLanguages,   // The lists of the text's languages.
  kNamed,         // That of AnalyzerOptions::named_stop_list.
  kOwnWordsOnly,  // None, because the user's own words take their place.
  kNone
};

/// What the user chooses about words. Duplicates of a document count once towards the limits.
// NOLINTBEGIN(readability-redundant-member-init): callers may then leave members out unwarned.
struct AnalyzerOptions {
  /// Enough for all but the rarest words of a large corpus, and it bounds a model's size.
  static constexpr std::size_t kDefaultMaxWords = 100'000;

  /// Of `language_names`. If there are none, they are detected.
  std::vector<std::string> languages = {};
  StopListChoice stop_lists = StopListChoice::kOfLanguages;
  std::string named_stop_list = {};
  /// Whether words with one stem in the first language count as the commonest of them.
  bool stem = false;
  /// Whether two words that keep standing together become one, with a space between.
  bool phrases = false;
  /// Words in fewer documents go. Zero means 5, or less for a corpus of under 2,500 documents.
  std::size_t min_documents = 0;
  /// Words in more than this share of the documents go. Zero means that only function words go:
  /// a crowd of short words in over half of the documents, which the stop lists have missed.
  /// Without `clean` it means a half, unless such words number under ten or are most of the text.
  double max_document_share = 0;
  /// Only this many of the most frequent words stay.
  std::size_t max_words = kDefaultMaxWords;
  /// Whether markup, links, quoted replies, boilerplate and the like are taken out of text.
  bool clean = true;

  /// E-mail addresses go even without `clean`, because a model must not disclose them.
  [[nodiscard]] Cleaning cleaning() const {
    return clean ? Cleaning::all() : Cleaning{.addresses = true};
  }

  /// Throws Error for a value that is out of range, or a language that is not known.
  void check() const;
};

/// The words that a user names. They may be private, so they are not saved as they are.
struct UserWords {
  std::vector<std::string> stop_words = {};
  /// More stop words, such as those of an earlier model.
  HiddenWords hidden_words = {};
  /// These stay whatever the stop words and the limits say. Within a seed of several words, such as
  /// "log in", a stop word is still one.
  std::vector<std::string> seeds = {};
};
// NOLINTEND(readability-redundant-member-init)

struct Analyzer {
  static constexpr std::string_view kTokens = "tokens";

  AnalyzerOptions options;
  /// Those of the options, or else those that were detected.
  std::vector<std::string> languages;

  Cleaning cleaning;

  /// The Language's name, kTokens for documents that came as tokens, or empty for counts.
  std::string language;
  /// Which rules a UnicodeLanguage is to follow.
  int unicode_version = UnicodeLanguage::kLatestVersion;
  /// With `cleaning.spelling`, those of the languages that had one.
  std::vector<WordSplitter> splitters;
  /// For another tool's topics, the description from which a host makes tokens as that tool did.
  std::string tokeniser;

  /// What was learned from the text, if `cleaning.boilerplate` is on.
  std::vector<Boilerplate> boilerplate;
  /// Words of the languages' lists that every document loses.
  std::vector<std::string> stop_words;
  /// With several languages, each document also loses the words of its own.
  std::vector<StopList> stop_lists;
  /// The user's own stop words.
  HiddenWords hidden_words;
  /// The words that were in too many documents to be kept. New text has them too, so they are no
  /// sign that it is off-topic.
  HiddenWords common_words;

  /// The name of the Snowball algorithm, if words are stemmed.
  std::string stemmer;

  /// How long documents are cut for learning. Inference takes them whole.
  Passages passages;

  /// Whether the documents came as counts, so that nothing is known of how their words were made.
  [[nodiscard]] bool from_counts() const { return language.empty(); }
  [[nodiscard]] bool from_tokens() const { return language == kTokens; }
  [[nodiscard]] bool from_text() const { return !from_counts() && !from_tokens(); }

  /// Whether its languages make other words of a text than those by which they were detected.
  [[nodiscard]] bool has_own_spelling() const;

  /// The model's own, except that no update lets an address in. A model of counts has none yet.
  [[nodiscard]] Cleaning cleaning_for_update() const;

  /// Throws Error if this version of the library cannot follow it.
  void check() const;

  /// For sending to another process. Reading throws Error.
  [[nodiscard]] std::string to_json() const;
  static Analyzer from_json(std::string_view json);
};

/// What turns pieces of text into an analyzer's words. A Language without Unicode data may stand in
/// for a UnicodeLanguage, and then throws Error at text that needs such data. Throws Error if the
/// libraries have none that will do.
std::shared_ptr<const Language> language_for(const Analyzer& analyzer,
                                             const LanguageLibraries& libraries);

/// What a model knows of words, and so what decides which new ones an update admits.
struct EarlierWords {
  EarlierWords(std::vector<std::string> vocabulary, Analyzer analyzer, std::size_t documents,
               RareWords rare_words);

  std::vector<std::string> vocabulary;
  Analyzer analyzer;
  std::size_t documents;
  /// A word's documents among these count towards `min_documents`.
  RareWords rare_words;
};

}  // namespace killick
