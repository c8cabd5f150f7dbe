// Text to counts. Bytes are cut into pieces at spaces and at punctuation that no word contains, and
// the pieces are interned on all threads. A Language then turns each distinct piece into words
// once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "killick/counts.h"
#include "killick/filters.h"
#include "killick/storage.h"
#include "killick/workers.h"

namespace killick {

/// What is particular to a language or a script: normal forms, case and word breaks.
class Language {
 public:
  virtual ~Language() = default;

  /// Recorded in a model, so that its user can apply the same processing. That of the Python
  /// package is "unicode".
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
  /// Longer runs of letters are encoded data, not words.
  static constexpr std::size_t kMaxWordBytes = 200;

  [[nodiscard]] std::string name() const override { return "plain"; }

  /// Whether the text is such that these rules give the same words as Unicode's: ASCII, the small
  /// letters of Latin-1, and common punctuation.
  static bool agrees_with_unicode(std::string_view text);

  [[nodiscard]] std::vector<std::string> words(
      std::span<const std::string_view> pieces) const override;
};

/// English function words: articles, pronouns, prepositions, conjunctions, auxiliaries and the
/// like.
std::vector<std::string> english_stop_words();

/// Gives the stem of each word.
using Stemmer = std::function<std::vector<std::string>(std::span<const std::string_view>)>;

/// The words as given, in the form that a text's words have, and with a stemmer their stems.
HiddenWords hide_words(const std::vector<std::string>& words,
                       const Language& language = PlainLanguage(), const Stemmer& stemmer = {});

/// How a vocabulary's words were made. A model keeps this, so that new text is treated the same.
struct TextSettings {
  /// The Language's name, kTokens for documents that came as tokens, or empty for counts.
  std::string language;
  /// Which of its rules the Python package applies to text that is not ASCII.
  int unicode_version = kUnicodeVersion;
  Cleaning cleaning;
  /// Words of the languages' lists that every document loses.
  std::vector<std::string> stop_words;
  /// With several languages, each document also loses the words of its own.
  std::vector<StopList> stop_lists;
  /// The user's own stop words.
  HiddenWords hidden_words;
  /// Words with one stem count as the commonest of them. This names the Snowball algorithm.
  std::string stemmer;
  /// Whether the vocabulary has pairs of words, with a space between.
  bool phrases = false;
  /// For another tool's topics, how that tool made tokens, in JSON.
  std::string tokeniser;

  static constexpr std::string_view kTokens = "tokens";
  static constexpr std::string_view kUnicode = "unicode";
  static constexpr int kUnicodeVersion = 2;
};

/// Which words a vocabulary keeps. Copies of a document count once here.
// NOLINTBEGIN(readability-redundant-member-init): callers may then leave members out unwarned.
struct VocabularyOptions {
  /// Every document loses these. The settings get them as hidden words, all but the English list.
  std::vector<std::string> stop_words = english_stop_words();
  /// Words in fewer documents go. Zero means 5, or less for a corpus of under 2,500 documents.
  std::size_t min_documents = 0;
  /// Words in more than this share of the documents go. Zero means a half, unless such words number
  /// under ten or make up most of the text, as they do when the documents are few or very long.
  double max_document_share = 0;
  /// Only this many of the most frequent words stay.
  std::size_t max_words = 100'000;
  /// Whether two words that keep standing together become one.
  bool phrases = false;
  /// Both or neither.
  std::string stemmer_name = {};
  Stemmer stemmer = nullptr;
  /// Words that stay whatever the stop words and the limits say, such as the seeds of themes.
  std::vector<std::string> kept_words = {};
  /// For an update, as Model::update_options gives them: the model's vocabulary, which comes first
  /// and whole, and its number of documents.
  std::vector<std::string> earlier_words = {};
  std::size_t earlier_documents = 0;
  /// Also for an update. The settings take the place of all stop words and lists here. A word's
  /// documents among the rare words count towards `min_documents`.
  std::optional<TextSettings> earlier_settings = {};
  std::optional<RareWords> earlier_rare_words = {};
  /// More stop words, such as those of an earlier model.
  HiddenWords hidden_words = {};
  /// The lists of the corpus's languages. Each document loses its own language's. To keep English
  /// words in the documents of other languages, give the English list here and no `stop_words`.
  std::vector<StopList> stop_lists = {};
  /// For a corpus that is counted in parts, the sum of TextCounter::stop_list_usage over them all.
  std::vector<double> stop_list_usage = {};
};
// NOLINTEND(readability-redundant-member-init)

enum class Removal : std::uint8_t {
  kStopWord,
  kRare,
  kCommon,
  kBeyondMaxWords,
  kStemmed,
  kContactDetail  // A telephone or card number, or a token with an e-mail address.
};

struct RemovedWord {
  std::string word;
  Removal reason;
  double tokens;
  std::string counted_as;  // For kStemmed.
};

/// The most frequent first, and then by spelling.
void sort_by_frequency(std::vector<RemovedWord>& words);

struct TextCorpus {
  Counts counts;
  std::vector<std::string> vocabulary;
  /// For each document, whether it held nothing but white space.
  std::vector<bool> blank;
  TextSettings settings;
  /// The words of the text that the vocabulary lacks, the most frequent first.
  std::vector<RemovedWord> removed;
  /// For an update, the model's rare words with those of this text added.
  std::optional<RareWords> rare_words = std::nullopt;
};

struct StoredCorpus;
class TokenStream;

/// Takes UTF-8 documents a batch at a time, so that their text need not be held, and counts them.
class TextCounter {
 public:
  explicit TextCounter(Workers& workers, Storage storage = {});
  TextCounter(const TextCounter&) = delete;
  TextCounter& operator=(const TextCounter&) = delete;
  ~TextCounter();

  void add(std::span<const std::string_view> documents);
  void add(std::span<const std::string> documents);

  /// Documents whose words are given, and stay as they are. A counter takes these or text, not
  /// both.
  void add_tokens(std::span<const std::vector<std::string_view>> documents);

  /// The most frequent words so far, each with its share of all tokens. They tell the language.
  /// The text so far is now read, with this Language and all cleaning, for whatever follows.
  /// If it throws, the counter is empty.
  std::vector<std::pair<std::string, double>> frequent_words(
      std::size_t count, const Language& language = PlainLanguage());

  /// How often the documents of each language use the words of the options' several stop lists.
  std::vector<double> stop_list_usage(const VocabularyOptions& options,
                                      const Language& language = PlainLanguage());

  /// Chooses a vocabulary, most frequent word first, and empties the counter. Throws Error if there
  /// are no documents or no word is left.
  TextCorpus count(const VocabularyOptions& options = {},
                   const Language& language = PlainLanguage());

  /// The same within the storage's memory, for a corpus of any size (stored.h).
  StoredCorpus store(const VocabularyOptions& options = {},
                     const Language& language = PlainLanguage());

  /// Counts the words of a given vocabulary, and empties the counter. Throws Error if the settings
  /// call for a stemmer or for tokens, and did not get them, or if they are "unicode", the
  /// Language is another, and the text has characters that only Unicode data can treat.
  TextCorpus count_known(const std::vector<std::string>& vocabulary, const TextSettings& settings,
                         const Language& language = PlainLanguage(), const Stemmer& stemmer = {});

 private:
  void find_words(const Language& language);

  Workers& workers_;
  Storage storage_;
  std::unique_ptr<TokenStream> stream_;
};

}  // namespace killick
