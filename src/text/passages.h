// Cutting long documents into passages (killick/passages.h).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "killick/passages.h"
#include "killick/stored.h"
#include "text/frequency_limits.h"

namespace killick {

/// Whether the analyzer's documents are running text that may be cut at all.
bool may_be_cut(const Analyzer& analyzer);

/// Decides for the counts of the `kept` words. The usage, which is that of all words before the
/// limits, spares a corpus of short texts another reading.
Passages passages_for(const StoredCounts& counts, const CorpusUsage& usage,
                      const std::vector<std::uint32_t>& kept, const Storage& storage,
                      Workers& workers);

/// One document's passages, of nearly equal lengths. There is always at least one.
std::vector<std::span<const std::uint32_t>> cut_into_passages(std::span<const std::uint32_t> words,
                                                              const Passages& passages);

}  // namespace killick
