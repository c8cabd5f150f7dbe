#include "killick/vocabulary.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "killick/error.h"
#include "text/document_languages.h"
#include "text/frequency_limits.h"
#include "text/unknown_words.h"
#include "text/word_rules.h"

namespace killick {
namespace {

// Beyond so many of the commonest words, the rest would only fill the memory.
constexpr std::size_t kLeastCandidates = 1'000'000;

// For words that are counted already. Of one that is listed twice, only the first is looked at.
StoredCorpus choose_among(const std::vector<std::string>& words, const CorpusUsage& usage,
                          const PreparedAnalyzer& prepared, const EarlierWords* earlier) {
  const auto views = views_of(words);
  const auto stems = stems_of(views, prepared.stemmer);
  const auto barred = barred_words(views, stems, prepared);
  auto kept_stems = stems_of(views_of(prepared.kept_words), prepared.stemmer);
  std::ranges::sort(kept_stems);
  // The counts of an update were made without the model's lists, and tell no document's language.
  const ListedWords listed(earlier != nullptr ? prepared.analyzer.stop_lists
                                              : std::vector<StopList>());
  Interner spellings;
  CorpusUsage allowed{.of_word = {}, .documents = usage.documents};
  std::vector<bool> wanted;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto id = listed.words.find(words[i]);
    if (barred[i] || (id != Interner::kAbsent && !listed.ambiguous[id])) continue;
    if (spellings.intern(words[i]) < wanted.size()) continue;
    allowed.of_word.push_back(usage.of_word.at(i));
    wanted.push_back(std::ranges::binary_search(prepared.kept_words, words[i]) ||
                     (!stems.empty() && std::ranges::binary_search(kept_stems, stems[i])));
  }
  StoredCorpus corpus;
  apply_limits(allowed, spellings, wanted, prepared, earlier, corpus);
  return corpus;
}

// A corpus of no documents, with the model's words and then the new ones.
StoredCorpus admit_words(const StoredCorpus& corpus, const EarlierWords& earlier,
                         const LanguageLibraries& libraries) {
  StoredCorpus admitted;
  if (earlier.analyzer.from_counts()) {
    admitted.vocabulary = earlier.vocabulary;
    append_new_words(views_of(corpus.vocabulary), admitted.vocabulary);
    return admitted;
  }
  auto prepared = PreparedAnalyzer::of(earlier.analyzer, libraries);
  // Like tokens, the words of counts may have capitals and punctuation.
  prepared.analyzer.language = Analyzer::kTokens;
  CorpusUsage usage = usage_of(corpus.counts);
  usage.documents = corpus.counts.documents();
  StoredCorpus chosen = choose_among(corpus.vocabulary, usage, prepared, &earlier);
  admitted.vocabulary = std::move(chosen.vocabulary);
  admitted.rare_words = std::move(chosen.rare_words);
  admitted.analyzer.common_words = std::move(chosen.analyzer.common_words);
  return admitted;
}

std::vector<bool> unknown_columns(const std::vector<std::string>& words,
                                  const std::vector<std::string>& vocabulary,
                                  const Analyzer& analyzer) {
  const std::unordered_set<std::string_view> known(vocabulary.begin(), vocabulary.end());
  const StopWords stop_words(analyzer);
  std::vector<bool> unknown(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    unknown[i] = !known.contains(words[i]) && !stop_words.has(words[i], {}) &&
                 is_unknown_word(words[i], {}, analyzer);
  }
  return unknown;
}

// The corpus's own unknown tokens, with those of its words that an update did not admit.
std::vector<UnknownTokens> unknown_after_matching(const StoredCorpus& corpus,
                                                  const StoredCorpus& matched, Analyzer analyzer) {
  std::vector<UnknownTokens> tokens = corpus.unknown_tokens;
  if (tokens.empty() || corpus.vocabulary.empty()) return tokens;
  analyzer.common_words.add(matched.analyzer.common_words);
  const auto unknown = unknown_columns(corpus.vocabulary, matched.vocabulary, analyzer);
  for (std::size_t block = 0, row = 0; block < corpus.counts.blocks(); ++block) {
    for (const auto more : tokens_in(corpus.counts.read(block), unknown)) {
      tokens.at(row) = as_unknown_tokens(tokens.at(row) + more);
      ++row;
    }
  }
  return tokens;
}

// Where the counts of one vocabulary go in another.
class ColumnMap {
 public:
  ColumnMap(const std::vector<std::string>& words, const std::vector<std::string>& vocabulary)
      : columns_(vocabulary.size()), column_of_(words.size(), Interner::kAbsent) {
    std::unordered_map<std::string_view, std::uint32_t> first_columns(vocabulary.size());
    // Genes may share a symbol, and are then matched in their order.
    std::vector<std::uint32_t> next_columns(vocabulary.size());
    for (auto column = static_cast<std::uint32_t>(vocabulary.size()); column-- > 0;) {
      std::uint32_t& first = first_columns.try_emplace(vocabulary[column], column).first->second;
      next_columns[column] = first;
      first = column;
    }
    bool any = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const auto found = first_columns.find(words[i]);
      if (found == first_columns.end()) continue;
      column_of_[i] = found->second;
      found->second = next_columns[found->second];
      any = true;
    }
    if (!any) throw Error("none of the counts' words is in the model's vocabulary");
  }

  [[nodiscard]] Counts apply(const Counts& counts) const {
    if (counts.vocabulary_size() != column_of_.size()) {
      throw Error("the vocabulary has " + std::to_string(column_of_.size()) +
                  " words, but there are " + std::to_string(counts.vocabulary_size()) + " columns");
    }
    Counts moved(columns_);
    moved.reserve(counts.entries());
    std::vector<std::uint32_t> columns;
    std::vector<float> values;
    for (std::size_t d = 0; d < counts.documents(); ++d) {
      columns.clear();
      values.clear();
      const auto words = counts.words(d);
      for (std::size_t i = 0; i < words.size(); ++i) {
        if (column_of_[words[i]] == Interner::kAbsent) continue;
        columns.push_back(column_of_[words[i]]);
        values.push_back(counts.counts(d)[i]);
      }
      moved.add_document(columns, values);
    }
    return moved;
  }

 private:
  std::size_t columns_;
  std::vector<std::uint32_t> column_of_;
};

}  // namespace

std::size_t candidate_words(const AnalyzerOptions& options) {
  return std::max(kLeastCandidates, 2 * std::min(options.max_words, Counts::kMaxVocabulary));
}

StoredCorpus choose_vocabulary(const WordFrequencies& frequencies, Analyzer analyzer,
                               const UserWords& words, const LanguageLibraries& libraries) {
  CorpusUsage usage{.of_word = {}, .documents = frequencies.documents};
  for (std::size_t i = 0; i < frequencies.words.size(); ++i) {
    usage.of_word.push_back(
        {.tokens = frequencies.tokens.at(i), .documents = frequencies.document_frequencies.at(i)});
  }
  const auto prepared = PreparedAnalyzer::of(std::move(analyzer), libraries, words);
  StoredCorpus corpus = choose_among(frequencies.words, usage, prepared, nullptr);
  corpus.counts = StoredCounts(corpus.vocabulary.size());
  return corpus;
}

void check_comparable(const Analyzer& of_counts, const Analyzer& of_model) {
  if (of_counts.from_counts() || of_model.from_counts()) return;
  if (of_counts.stemmer != of_model.stemmer ||
      of_counts.options.phrases != of_model.options.phrases) {
    throw Error("the corpus and the model differ in `stem` or `phrases`; give the text itself");
  }
  if (of_counts.splitters != of_model.splitters) {
    throw Error(
        "the corpus and the model split Japanese or Korean differently; give the text itself");
  }
}

Counts match_columns(const Counts& counts, const std::vector<std::string>& words,
                     const std::vector<std::string>& vocabulary) {
  return ColumnMap(words, vocabulary).apply(counts);
}

std::vector<UnknownTokens> unmatched_tokens(const Counts& counts,
                                            const std::vector<std::string>& words,
                                            const std::vector<std::string>& vocabulary,
                                            const Analyzer& analyzer) {
  if (words.size() != counts.vocabulary_size()) throw Error("each column needs one word");
  return tokens_in(counts, unknown_columns(words, vocabulary, analyzer));
}

std::optional<StoredCorpus> match_for_update(const StoredCorpus& corpus,
                                             const EarlierWords& earlier,
                                             const LanguageLibraries& libraries,
                                             const Storage& storage) {
  if (!corpus.analyzer.from_counts()) {
    check_same_kind(earlier.analyzer, corpus.analyzer.from_tokens());
  }
  check_comparable(corpus.analyzer, earlier.analyzer);
  if (earlier.vocabulary.empty() || corpus.vocabulary == earlier.vocabulary) return std::nullopt;

  StoredCorpus matched;
  std::optional<ColumnMap> map;
  if (corpus.vocabulary.empty()) {
    matched.vocabulary = earlier.vocabulary;
  } else {
    matched = admit_words(corpus, earlier, libraries);
    if (matched.vocabulary != corpus.vocabulary) map.emplace(corpus.vocabulary, matched.vocabulary);
  }
  const auto moved = [&](const StoredCounts& counts) {
    StoredCounts all(matched.vocabulary.size(), storage);
    for (std::size_t block = 0; block < counts.blocks(); ++block) {
      Counts some = counts.read(block);
      if (map) some = map->apply(some);
      all.append(some);
    }
    return all;
  };
  matched.counts = moved(corpus.counts);
  matched.phrases = corpus.phrases;
  if (corpus.passages && earlier.analyzer.passages.used()) {
    matched.set_passages(moved(corpus.passages->counts));
  }
  if (counts_unknown_words(earlier.analyzer)) {
    matched.unknown_tokens = unknown_after_matching(corpus, matched, earlier.analyzer);
  }
  return matched;
}

}  // namespace killick
