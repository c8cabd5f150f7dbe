// Text to counts. Bytes are cut into pieces at spaces and at punctuation that no word contains, and
// the pieces are interned on all threads. A Language then turns each distinct piece into words
// once.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "killick/counts.h"
#include "killick/workers.h"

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
/// final 's.
class PlainLanguage : public Language {
 public:
  /// Longer runs of letters are encoded data, not words.
  static constexpr std::size_t kMaxWordBytes = 200;

  [[nodiscard]] std::string name() const override { return "plain"; }
  [[nodiscard]] std::vector<std::string> words(
      std::span<const std::string_view> pieces) const override;
};

/// English function words: articles, pronouns, prepositions, conjunctions, auxiliaries and the
/// like.
std::vector<std::string> english_stop_words();

/// Which words a vocabulary keeps. Copies of a document count once here.
struct VocabularyOptions {
  std::vector<std::string> stop_words = english_stop_words();
  /// Words in fewer documents go. Zero means 5, or less for a corpus of under 2,500 documents.
  std::size_t min_documents = 0;
  /// Words in more than this share of the documents go. Zero means a half, unless such words number
  /// under ten or make up most of the text, as they do when the documents are few or very long.
  double max_document_share = 0;
  /// Only this many of the most frequent words stay.
  std::size_t max_words = 100'000;
};

struct TextCorpus {
  Counts counts;
  std::vector<std::string> vocabulary;
  /// For each document, whether it held nothing but white space.
  std::vector<bool> blank;
  /// How the words were made.
  std::string language;
  std::vector<std::string> stop_words;
};

/// Takes UTF-8 documents a batch at a time, so that their text need not be held, and counts them.
class TextCounter {
 public:
  explicit TextCounter(Workers& workers);
  TextCounter(const TextCounter&) = delete;
  TextCounter& operator=(const TextCounter&) = delete;
  ~TextCounter();

  void add(std::span<const std::string_view> documents);
  void add(std::span<const std::string> documents);

  /// Chooses a vocabulary, most frequent word first, and empties the counter. Throws Error if there
  /// are no documents or no word is left.
  TextCorpus count(const VocabularyOptions& options = {},
                   const Language& language = PlainLanguage());

  /// Counts the words of a given vocabulary, and empties the counter.
  TextCorpus count_known(const std::vector<std::string>& vocabulary,
                         const Language& language = PlainLanguage());

 private:
  struct State;
  Workers& workers_;
  std::unique_ptr<State> state_;
};

}  // namespace killick
