#pragma once

#include <cstdint>
#include <vector>

#include "killick/stored.h"
#include "text/interner.h"

namespace killick {

struct Usage {
  double tokens = 0;
  std::size_t documents = 0;
};

struct CorpusUsage {
  std::vector<Usage> of_word;
  std::size_t documents = 0;  // That have a word.
};

/// Copies of a document count once.
CorpusUsage usage_of(const StoredCounts& counts, const Storage& storage, Workers& workers);

/// Applies the options' frequency limits to the words, sparing those that are `wanted`. Returns the
/// words kept, most frequent first and then by spelling. The others go to the result's removed
/// words and, in an update, its rare words. Throws Error if a new vocabulary would be empty.
std::vector<std::uint32_t> choose_vocabulary(const CorpusUsage& corpus, const Interner& words,
                                             const std::vector<bool>& wanted,
                                             const VocabularyOptions& options,
                                             StoredCorpus& result);

/// For documents that were counted elsewhere: a corpus of none, with the settings and the
/// vocabulary that the usage of these distinct words gives. An update's has only the words chosen.
StoredCorpus vocabulary_from_usage(const std::vector<std::string_view>& words, CorpusUsage usage,
                                   const VocabularyOptions& options, const Language& language,
                                   bool tokens);

}  // namespace killick
