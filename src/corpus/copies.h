#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "killick/counts.h"
#include "killick/workers.h"

namespace killick {

/// Identical documents with fewer distinct words than this may be alike by chance. Counting those
/// once would bias the topics, and more so the larger the corpus.
constexpr std::size_t kWordsThatProveACopy = 20;

struct KeyedDocument {
  std::uint64_t key;  // A hash of the content and of which repeat of that content this is.
  std::size_t row;
};

/// Every document, except that a run of copies appears once. The order, and each key, depend only
/// on the set of documents and not on how they were arranged.
std::vector<KeyedDocument> without_copies(const Counts& counts, Workers& workers);

}  // namespace killick
