#include "text/frequency_limits.h"

#include <algorithm>
#include <string>

#include "corpus/duplicates.h"
#include "killick/error.h"
#include "text/word_rules.h"

namespace killick {
namespace {

// A word of one document shows nothing about topics, but a tiny corpus has few others. Larger
// corpora can spare more of their rare words.
std::size_t default_min_documents(std::size_t documents) {
  constexpr std::size_t kTinyCorpus = 50;
  constexpr std::size_t kDocumentsForEach = 500;
  constexpr std::size_t kLeast = 2;
  constexpr std::size_t kMost = 5;
  if (documents < kTinyCorpus) return 1;
  return std::clamp(documents / kDocumentsForEach, kLeast, kMost);
}

// Function words come in crowds. A few common words are more likely the corpus's main subject.
double default_max_share(const std::vector<Usage>& usage, std::size_t documents) {
  constexpr std::size_t kCrowd = 10;
  std::size_t common_words = 0;
  double common_less_rest = 0;
  for (const Usage& word : usage) {
    const bool common = 2 * word.documents > documents;
    if (common) ++common_words;
    common_less_rest += common ? word.tokens : -word.tokens;
  }
  return common_words >= kCrowd && common_less_rest < 0 ? 0.5 : 1;
}

// Words with one stem share a hash, since another of them may be the commonest in the next update.
std::vector<std::uint64_t> stem_hashes(const std::vector<std::string_view>& words,
                                       const Stemmer& stemmer) {
  const auto stems = stems_of(words, stemmer);
  std::vector<std::uint64_t> hashes(words.size());
  for (std::size_t i = 0; i < words.size(); ++i)
    hashes[i] = word_hash(stemmer ? stems[i] : words[i]);
  return hashes;
}

// Each word's documents, with those of earlier updates if it is in fewer than `least` of these.
std::vector<std::size_t> documents_so_far(const std::vector<Usage>& usage, const Interner& words,
                                          std::size_t least, const Stemmer& stemmer,
                                          const EarlierWords* earlier,
                                          std::optional<RareWords>& rare_words) {
  std::vector<std::size_t> documents(usage.size());
  std::ranges::transform(usage, documents.begin(), &Usage::documents);
  if (earlier == nullptr) return documents;
  const auto hashes = stem_hashes(words.strings(), stemmer);
  std::vector<RareWords::Sighting> sightings;
  for (std::size_t word = 0; word < usage.size(); ++word) {
    if (documents[word] == 0 || documents[word] >= least) continue;
    sightings.emplace_back(hashes[word], static_cast<std::uint32_t>(documents[word]));
    documents[word] += earlier->rare_words.documents_with(hashes[word]);
  }
  rare_words =
      earlier->rare_words.after(sightings, stem_hashes(views_of(earlier->vocabulary), stemmer));
  return documents;
}

std::vector<std::uint32_t> words_within_limits(const CorpusUsage& corpus, const Interner& words,
                                               const std::vector<bool>& wanted,
                                               const PreparedAnalyzer& prepared,
                                               const EarlierWords* earlier, StoredCorpus& result) {
  const AnalyzerOptions& options = prepared.analyzer.options;
  const std::size_t earlier_documents = earlier != nullptr ? earlier->documents : 0;
  std::vector<RemovedWord>& removed = result.removed;
  const std::vector<Usage>& usage = corpus.of_word;
  const std::size_t documents = corpus.documents;
  const std::size_t least = options.min_documents > 0
                                ? options.min_documents
                                : default_min_documents(documents + earlier_documents);
  const double share = options.max_document_share > 0 ? options.max_document_share
                                                      : default_max_share(usage, documents);
  // One document of a small update does not show that a word is common.
  const auto most =
      std::max<std::size_t>(static_cast<std::size_t>(share * static_cast<double>(documents)),
                            earlier_documents > 0 ? 1 : 0);
  const auto so_far =
      documents_so_far(usage, words, least, prepared.stemmer, earlier, result.rare_words);

  const auto remove = [&](std::uint32_t word, Removal reason) {
    removed.push_back({.word = std::string(words[word]),
                       .reason = reason,
                       .tokens = usage[word].tokens,
                       .counted_as = {}});
  };
  removed.reserve(usage.size());
  std::vector<std::uint32_t> kept;
  for (std::uint32_t word = 0; word < usage.size(); ++word) {
    const std::size_t frequency = usage[word].documents;
    if (wanted[word] ? frequency > 0 : so_far[word] >= least && frequency <= most) {
      kept.push_back(word);
    } else if (frequency > 0) {
      remove(word, so_far[word] < least ? Removal::kRare : Removal::kCommon);
    }
  }
  if (kept.empty() && earlier_documents > 0) return kept;
  if (documents == 0) {
    throw Error("no words are left after filtering: the text has only stop words, or no words");
  }
  if (kept.empty()) {
    throw Error("no words are left after filtering: none is in at least " + std::to_string(least) +
                " and at most " + std::to_string(most) + " of the " + std::to_string(documents) +
                " documents; add documents, or loosen the limits on rare and common words");
  }
  std::ranges::sort(kept, {},
                    [&](auto word) { return std::pair(-usage[word].tokens, words[word]); });
  std::size_t size = std::min(kept.size(), options.max_words);
  for (auto i = size; i < kept.size(); ++i) {
    if (wanted[kept[i]]) {
      kept[size++] = kept[i];
    } else {
      remove(kept[i], Removal::kBeyondMaxWords);
    }
  }
  kept.resize(size);
  return kept;
}

}  // namespace

void CorpusUsage::add(const Counts& counts, std::size_t row, std::size_t times) {
  const auto present = counts.words(row);
  if (!present.empty()) documents += times;
  for (std::size_t i = 0; i < present.size(); ++i) {
    of_word[present[i]].tokens += static_cast<double>(times) * counts.counts(row)[i];
    of_word[present[i]].documents += times;
  }
}

CorpusUsage usage_of(const StoredCounts& counts) {
  CorpusUsage usage{.of_word = std::vector<Usage>(counts.vocabulary_size())};
  for (std::size_t block = 0; block < counts.blocks(); ++block) {
    const Counts some = counts.read(block);
    for (std::size_t row = 0; row < some.documents(); ++row) usage.add(some, row);
  }
  return usage;
}

CorpusUsage distinct_usage_of(const StoredCounts& counts, const Storage& storage,
                              Workers& workers) {
  CorpusUsage usage{.of_word = std::vector<Usage>(counts.vocabulary_size())};
  const auto add = [&](const Counts& some, std::size_t row, std::uint64_t, std::size_t times) {
    usage.add(some, row, times);
  };
  Duplicates(counts, storage.for_one_store(), workers).for_each_distinct(workers, add);
  return usage;
}

std::vector<std::uint32_t> apply_limits(const CorpusUsage& corpus, const Interner& words,
                                        const std::vector<bool>& wanted,
                                        const PreparedAnalyzer& prepared,
                                        const EarlierWords* earlier, StoredCorpus& result) {
  auto kept = words_within_limits(corpus, words, wanted, prepared, earlier, result);
  std::vector<std::string_view> spellings;
  spellings.reserve(kept.size());
  for (const auto word : kept) spellings.push_back(words[word]);
  result.analyzer = prepared.analyzer;
  if (earlier != nullptr) result.vocabulary = earlier->vocabulary;
  append_new_words(spellings, result.vocabulary);
  return kept;
}

}  // namespace killick
