#pragma once

#include <cstdint>
#include <vector>

#include "corpus/interner.h"
#include "killick/stored.h"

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

/// Applies the options' frequency limits to all words but the stop words, sparing those that are
/// `wanted`. Returns the words kept, most frequent first and then by spelling, and adds the others
/// to `removed`. Throws Error if none is kept.
std::vector<std::uint32_t> choose_vocabulary(const CorpusUsage& corpus, const Interner& words,
                                             const std::vector<bool>& wanted,
                                             const VocabularyOptions& options,
                                             std::vector<RemovedWord>& removed);

/// In the form that the text's words have, sorted.
std::vector<std::string> normal_words(const std::vector<std::string>& listed,
                                      const Language& language, bool tokens);

}  // namespace killick
