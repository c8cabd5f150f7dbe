#include "corpus/vocabulary.h"

#include <algorithm>
#include <string>

#include "corpus/copies.h"
#include "corpus/token_stream.h"
#include "killick/error.h"

namespace killick {
namespace {

std::size_t default_min_documents(std::size_t documents) {
  return documents < 50 ? 1 : std::clamp<std::size_t>(documents / 500, 2, 5);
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

}  // namespace

std::vector<std::string> normal_words(const std::vector<std::string>& listed,
                                      const Language& language, bool tokens) {
  std::vector<std::string> words = tokens ? listed : std::vector<std::string>();
  for (const auto& some :
       language.words(std::vector<std::string_view>(listed.begin(), listed.end()))) {
    for_each_word(some, [&](std::string_view word) { words.emplace_back(word); });
  }
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

CorpusUsage usage_of(const StoredCounts& counts, const Storage& storage, Workers& workers) {
  CorpusUsage usage{.of_word = std::vector<Usage>(counts.vocabulary_size())};
  const auto add = [&](const Counts& some, std::size_t row, std::uint64_t, std::size_t times) {
    const auto present = some.words(row);
    if (!present.empty()) usage.documents += times;
    for (std::size_t i = 0; i < present.size(); ++i) {
      usage.of_word[present[i]].tokens += static_cast<double>(times) * some.counts(row)[i];
      usage.of_word[present[i]].documents += times;
    }
  };
  Copies(counts, storage.for_one_store(), workers).for_each_distinct(workers, add);
  return usage;
}

std::vector<std::uint32_t> choose_vocabulary(const CorpusUsage& corpus, const Interner& words,
                                             const std::vector<bool>& wanted,
                                             const VocabularyOptions& options,
                                             std::vector<RemovedWord>& removed) {
  const std::vector<Usage>& usage = corpus.of_word;
  const std::size_t documents = corpus.documents;
  const std::size_t least = options.min_documents > 0
                                ? options.min_documents
                                : default_min_documents(documents + options.earlier_documents);
  const double share = options.max_document_share > 0 ? options.max_document_share
                                                      : default_max_share(usage, documents);
  const auto most = static_cast<std::size_t>(share * static_cast<double>(documents));

  const auto remove = [&](std::uint32_t word, Removal reason) {
    removed.push_back({.word = std::string(words[word]),
                       .reason = reason,
                       .tokens = usage[word].tokens,
                       .counted_as = {}});
  };
  removed.reserve(usage.size());
  std::vector<std::uint32_t> kept;
  for (std::uint32_t word = 0; word < usage.size(); ++word) {
    const std::size_t holders = usage[word].documents;
    if (wanted[word] ? holders > 0 : holders >= least && holders <= most) {
      kept.push_back(word);
    } else if (holders > 0) {
      remove(word, holders < least ? Removal::kRare : Removal::kCommon);
    }
  }
  if (kept.empty() && options.earlier_documents > 0) return kept;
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

}  // namespace killick
