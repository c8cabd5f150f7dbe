// The one place where words are kept or dropped for how often they occur.
#pragma once

#include <cstdint>
#include <vector>

#include "killick/stored.h"
#include "killick/vocabulary.h"
#include "text/interner.h"
#include "text/prepared_analyzer.h"

namespace killick {

struct Usage {
  double tokens = 0;
  std::size_t documents = 0;
};

struct CorpusUsage {
  std::vector<Usage> of_word;
  std::size_t documents = 0;  // That have a word.
  double long_tokens = 0;     // Those of long documents (killick/passages.h).

  void add(const Counts& counts, std::size_t row, std::size_t times = 1);
};

/// The fewest documents that a word must be in, in a corpus of so many.
std::size_t min_documents_for(const AnalyzerOptions& options, std::size_t documents);

CorpusUsage usage_of(const StoredCounts& counts);

/// The same for those of the columns' words that occur.
WordFrequencies frequencies_of(const StoredCounts& counts, std::span<const std::string_view> words);

/// The same, but duplicates of a document count once.
CorpusUsage distinct_usage_of(const StoredCounts& counts, const Storage& storage, Workers& workers);

/// Applies the analyzer's limits to the words, sparing those that are `wanted`, and returns the
/// words kept, most frequent first and then by spelling. `earlier` is null unless this is an
/// update.
///
/// The result gets the analyzer, the vocabulary, which starts with any earlier one, and the words
/// that were removed or are still rare. Throws Error if a new vocabulary would be empty.
std::vector<std::uint32_t> apply_limits(const CorpusUsage& corpus, const Interner& words,
                                        const std::vector<bool>& wanted,
                                        const PreparedAnalyzer& prepared,
                                        const EarlierWords* earlier, StoredCorpus& result);

}  // namespace killick
