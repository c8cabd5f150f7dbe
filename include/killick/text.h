// Text to counts. Bytes are cut into pieces at spaces and at punctuation that no word contains, and
// the pieces are interned on all threads. A Language then turns each distinct piece into words
// once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "killick/analyzer.h"
#include "killick/counts.h"
#include "killick/filters.h"
#include "killick/landmarks.h"
#include "killick/language.h"
#include "killick/phrases.h"
#include "killick/storage.h"
#include "killick/workers.h"

namespace killick {

/// For a caller that brings its own stop lists and stemmer, and so needs no language detected.
/// AnalyzerOptions describes the limits, phrases and cleaning.
// NOLINTBEGIN(readability-redundant-member-init): callers may then leave members out unwarned.
struct VocabularyOptions {
  /// Every document loses these. The Analyzer gets them as hidden words, all but the English list.
  std::vector<std::string> stop_words = english_stop_words();
  std::size_t min_documents = 0;
  double max_document_share = 0;
  std::size_t max_words = AnalyzerOptions::kDefaultMaxWords;
  bool phrases = false;
  /// Both or neither.
  std::string stemmer_name = {};
  Stemmer stemmer = nullptr;
  /// Words that stay whatever the stop words and the limits say, such as the seeds of themes.
  std::vector<std::string> kept_words = {};
  /// The lists of the corpus's languages. Each document loses its own language's. To keep English
  /// words in the documents of other languages, give the English list here and no `stop_words`.
  std::vector<StopList> stop_lists = {};
  bool clean = true;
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

/// A count that stops at its largest value, since one is held for every document of a corpus.
using UnknownTokens = std::uint16_t;

struct TextCorpus {
  Counts counts;
  std::vector<std::string> vocabulary;
  /// For each document, whether it held nothing but white space.
  std::vector<bool> blank;
  Analyzer analyzer;
  /// The words of the text that the vocabulary lacks, the most frequent first.
  std::vector<RemovedWord> removed;
  /// For an update, the model's rare words with those of this text added.
  std::optional<RareWords> rare_words = std::nullopt;
  /// The same text with its long documents cut, if a vocabulary was chosen and they are to be.
  std::optional<Counts> passages = std::nullopt;
  /// For each document, its tokens of words that the vocabulary lacks, other than stop words,
  /// words with a digit and words that were too common. Empty without `AnalyzerOptions::clean`.
  // NOLINTNEXTLINE(readability-redundant-member-init): callers may then leave it out unwarned.
  std::vector<UnknownTokens> unknown_tokens = {};
  /// For naming topics, if a vocabulary was chosen.
  PhraseSample phrases = {};  // NOLINT(readability-redundant-member-init)
  /// Of the documents' embeddings, once `place` (meaning.h) has been called.
  std::optional<Placement> placement = std::nullopt;
};

struct DocumentCensus;
struct DocumentSample;
struct StoredCorpus;
struct TermForms;
struct WordFrequencies;
class TokenStream;
class Vectorizer;

/// Takes UTF-8 documents a batch at a time, so that their text need not be held, and counts them.
/// Each way of counting leaves the counter empty.
class TextCounter {
 public:
  /// Text is cleaned before it is split. A counter that is not told how stores the text as it came,
  /// within the storage's memory and then on disk, until it is counted.
  explicit TextCounter(Workers& workers, Storage storage = {});
  /// This one splits text at once, which is faster and takes less room. Give it the cleaning of the
  /// options or the analyzer that it will count with; counting throws Error for another.
  TextCounter(Workers& workers, Storage storage, const Cleaning& cleaning);
  TextCounter(const TextCounter&) = delete;
  TextCounter& operator=(const TextCounter&) = delete;
  ~TextCounter();

  void add(std::span<const std::string_view> documents);
  void add(std::span<const std::string> documents);

  /// Documents whose words are given, and stay as they are. A counter takes these or text, not
  /// both.
  void add_tokens(std::span<const std::vector<std::string_view>> documents);

  /// For counts from which no topics will be named, this spares the sample of phrases.
  void skip_phrases() { samples_phrases_ = false; }

  /// Prepares an Analyzer, chooses a vocabulary with the most frequent word first, and counts it
  /// within the storage's memory (stored.h). Throws Error if there are no documents, no word is
  /// left, or the options need what the libraries lack.
  StoredCorpus analyze(const AnalyzerOptions& options, const UserWords& words = {},
                       const LanguageLibraries& libraries = {});

  /// The same with the stop words and the stemmer given outright.
  StoredCorpus store(const VocabularyOptions& options = {},
                     const Language& language = PlainLanguage());

  /// And the same in memory.
  TextCorpus count(const VocabularyOptions& options = {},
                   const Language& language = PlainLanguage());

  /// For an update: counts a model's words, and after them the new ones that its rules admit.
  StoredCorpus store(const EarlierWords& earlier, const LanguageLibraries& libraries = {});

  /// Counts the words of a vocabulary that was prepared once (vectorizer.h). The result has only
  /// counts and blanks. Throws Error if the text needs a tokeniser or Unicode data that is lacking.
  TextCorpus count_known(const Vectorizer& vectorizer);

  /// The same with a row for each passage of a long document, as the analyzer cuts them.
  TextCorpus count_passages(const Vectorizer& vectorizer);

  /// As count_known for a single batch, and the result also has the words and the analyzer. Throws
  /// Error unless a stemmer is given exactly when the analyzer names one.
  TextCorpus count_known(const std::vector<std::string>& vocabulary, const Analyzer& analyzer,
                         const Language& language = PlainLanguage(), const Stemmer& stemmer = {});

  /// The most frequent words so far. The documents stay, and are now read with this Language for
  /// whatever follows. If it throws, the counter is empty.
  WordShares frequent_words(std::size_t count, const Language& language = PlainLanguage());

  /// These four measure one part of a corpus whose vocabulary is chosen elsewhere (vocabulary.h).
  std::vector<double> stop_list_usage(const std::vector<StopList>& lists,
                                      const LanguageLibraries& libraries,
                                      const std::vector<Boilerplate>& repeated = {});
  WordFrequencies word_frequencies(const Analyzer& analyzer, const UserWords& words,
                                   const LanguageLibraries& libraries);
  WordFrequencies word_frequencies(const Vectorizer& candidates);
  TermForms term_forms(const Analyzer& analyzer, const UserWords& words,
                       const LanguageLibraries& libraries);

  /// And these three measure a part for learning boilerplate (boilerplate_sample.h).
  DocumentCensus census(const Analyzer& analyzer, const LanguageLibraries& libraries);
  DocumentSample sample(const DocumentCensus& of_corpus, const Analyzer& analyzer,
                        const LanguageLibraries& libraries);
  std::vector<std::size_t> documents_with_boilerplate(const Analyzer& analyzer,
                                                      const LanguageLibraries& libraries);

  /// For a corpus in parts: the documents of one part that a sample of phrases may take, and then
  /// the phrases of a counter that holds at least those which the whole corpus's sample takes.
  std::vector<SampledRow> rows_for_phrases(const Vectorizer& vectorizer);
  PhraseSample phrases(const Vectorizer& vectorizer);

 private:
  std::unique_ptr<TokenStream> take_words(const Analyzer& analyzer,
                                          const LanguageLibraries& libraries);
  std::unique_ptr<TokenStream> take_stream();

  Workers& workers_;
  Storage storage_;
  std::optional<Cleaning> cleaning_;
  bool samples_phrases_ = true;
  std::unique_ptr<TokenStream> stream_;
};

}  // namespace killick
