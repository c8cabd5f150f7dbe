#include "text/frequency_limits.h"

#include <algorithm>
#include <string>

#include "corpus/duplicates.h"
#include "killick/error.h"
#include "text/token_stream.h"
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
constexpr std::size_t kCrowd = 10;

// Without cleaning, a crowd of common words goes whole.
double default_max_share(const std::vector<Usage>& usage, std::size_t documents) {
  std::size_t common_words = 0;
  double common_less_rest = 0;
  for (const Usage& word : usage) {
    const bool common = 2 * word.documents > documents;
    if (common) ++common_words;
    common_less_rest += common ? word.tokens : -word.tokens;
  }
  return common_words >= kCrowd && common_less_rest < 0 ? 0.5 : 1;
}

// The commonest function words of any language are short, and the names of subjects seldom are.
bool is_short_word(std::string_view word) {
  constexpr std::size_t kMostLetters = 4;
  // Scripts with three bytes for a character, such as those of India, spend more on a syllable.
  constexpr std::size_t kMostWideLetters = 6;
  if (word.find_first_of("0123456789 ") != std::string_view::npos) return false;
  const auto letters = static_cast<std::size_t>(std::ranges::count_if(
      word, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
  return letters <= (word.size() >= 3 * letters ? kMostWideLetters : kMostLetters);
}

// For each word, whether it is a function word that no stop list took out.
std::vector<bool> unlisted_function_words(const CorpusUsage& corpus, const Interner& words,
                                          const Analyzer& analyzer) {
  // Any ordinary word is in most long documents, but few words are one in a thousand.
  constexpr double kLeastShare = 0.001;
  // Function words are up to about half of a text. More than this must be its content.
  constexpr double kMostOfText = 2.0 / 3;
  // After the right list, short common words are the subject and make up less than this. A language
  // that has no list may have been given another's.
  constexpr double kLeastAfterList = 0.2;
  std::vector<bool> found(corpus.of_word.size());
  double all_tokens = 0;
  for (const Usage& word : corpus.of_word) all_tokens += word.tokens;
  std::size_t count = 0;
  double tokens = 0;
  for (std::uint32_t word = 0; word < found.size(); ++word) {
    const Usage& usage = corpus.of_word[word];
    const bool common = usage.documents > 1 && 2 * usage.documents > corpus.documents;
    if (!common || usage.tokens < kLeastShare * all_tokens || !is_short_word(words[word])) continue;
    found[word] = true;
    ++count;
    tokens += usage.tokens;
  }
  const bool has_list = !analyzer.stop_words.empty() || !analyzer.stop_lists.empty();
  const double least = has_list ? kLeastAfterList * all_tokens : 0;
  if (count < kCrowd || tokens < least || tokens > kMostOfText * all_tokens) {
    found.assign(found.size(), false);
  }
  return found;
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
  const std::size_t least = min_documents_for(options, documents + earlier_documents);
  double share = options.max_document_share;
  std::vector<bool> function_words(usage.size());
  if (share == 0 && options.clean) {
    share = 1;
    function_words = unlisted_function_words(corpus, words, prepared.analyzer);
  } else if (share == 0) {
    share = default_max_share(usage, documents);
  }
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
    const bool common = frequency > most || function_words[word];
    if (wanted[word] ? frequency > 0 : so_far[word] >= least && !common) {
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

HiddenWords common_words_among(const std::vector<RemovedWord>& removed, const Stemmer& stemmer) {
  std::vector<std::string> words;
  for (const RemovedWord& one : removed) {
    if (one.reason != Removal::kCommon) continue;
    // The two words of a phrase count alone once it is dropped.
    for_each_word(one.word, [&](std::string_view word) { words.emplace_back(word); });
  }
  return HiddenWords::of(words, stems_of(views_of(words), stemmer));
}

}  // namespace

std::size_t min_documents_for(const AnalyzerOptions& options, std::size_t documents) {
  return options.min_documents > 0 ? options.min_documents : default_min_documents(documents);
}

void CorpusUsage::add(const Counts& counts, std::size_t row, std::size_t times) {
  const auto present = counts.words(row);
  if (!present.empty()) documents += times;
  double length = 0;
  for (std::size_t i = 0; i < present.size(); ++i) {
    length += counts.counts(row)[i];
    of_word[present[i]].tokens += static_cast<double>(times) * counts.counts(row)[i];
    of_word[present[i]].documents += times;
  }
  if (length >= Passages::kLongDocument) long_tokens += static_cast<double>(times) * length;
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

WordFrequencies frequencies_of(const StoredCounts& counts,
                               std::span<const std::string_view> words) {
  const CorpusUsage usage = usage_of(counts);
  WordFrequencies frequencies;
  frequencies.documents = usage.documents;
  for (std::size_t word = 0; word < usage.of_word.size(); ++word) {
    if (usage.of_word[word].documents == 0) continue;
    frequencies.words.emplace_back(words[word]);
    frequencies.tokens.push_back(usage.of_word[word].tokens);
    frequencies.document_frequencies.push_back(usage.of_word[word].documents);
  }
  return frequencies;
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
  result.analyzer.common_words.add(common_words_among(result.removed, prepared.stemmer));
  if (earlier != nullptr) result.vocabulary = earlier->vocabulary;
  append_new_words(spellings, result.vocabulary);
  return kept;
}

}  // namespace killick
