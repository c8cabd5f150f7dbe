// Tells copies of a document from documents that are alike by chance. Counting the latter once
// would bias the topics, and more so the larger the corpus.
//
// No distribution over words makes the counts y more likely than y / n itself does. With P that
// largest chance and m the documents that hold y's rarest word, chance gives at most about 2 P m
// repeats. Far more than that are copies. Documents of up to three different words never are, and
// those of a dozen nearly always.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "killick/counts.h"
#include "killick/workers.h"

namespace killick {

struct KeyedDocument {
  std::uint64_t key;  // A hash of the content and of which repeat of that content this is.
  std::size_t row;
};

/// Every document, except that a run of copies appears once. The order, and each key, depend only
/// on the set of documents and not on how they were arranged.
std::vector<KeyedDocument> without_copies(const Counts& counts, Workers& workers);

}  // namespace killick
