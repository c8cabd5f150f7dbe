#pragma once

#include <cstdint>
#include <vector>

#include "corpus/interner.h"
#include "killick/text.h"

namespace killick {

/// Applies the options' frequency limits to counts of all words but the stop words, sparing those
/// that are `wanted`. Returns the
/// words kept, most frequent first and then by spelling, and adds the others to `removed`. Throws
/// Error if none is kept.
std::vector<std::uint32_t> choose_vocabulary(const Counts& counts, const Interner& words,
                                             const std::vector<bool>& wanted,
                                             const VocabularyOptions& options, Workers& workers,
                                             std::vector<RemovedWord>& removed);

}  // namespace killick
