// Fixes what learning may assume about a corpus: its words, and each document's weight and fold.
//
// Duplicates of a document count once. A document longer than the *length cap*, which is a multiple
// of the median length, weighs only as much as one of that length. Scaling its counts instead would
// bias the co-occurrence. The fold comes from the document's content, so sorted input is mixed and
// the order of the input has no effect.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "killick/storage.h"
#include "killick/workers.h"

namespace killick {

class StoredCounts;
struct BlockStore;

/// What is known of a whole corpus, wherever its documents lie.
struct Preparation {
  /// The input column of each word. Columns that learning would not see are left out.
  std::vector<std::uint32_t> columns;
  std::size_t all_columns = 0;
  std::size_t documents = 0;
  std::size_t counted = 0;    // The documents less their duplicates and near copies.
  std::size_t too_short = 0;  // Of those, the ones with fewer than two tokens, which passes skip.
  std::size_t near_copies = 0;
  double length_cap = 0;
  std::uint64_t identity = 0;  // A hash of all that learning sees, in any order.

  [[nodiscard]] std::size_t copies() const { return documents - counted - near_copies; }
};

/// A corpus whose documents are on this machine, in memory or on disk.
struct PreparedCorpus : Preparation {
  std::shared_ptr<const BlockStore> blocks;
};

/// The bytes that learning will need for so many words, and a document with so many of them.
using Demand = std::function<double(std::size_t words, std::size_t most_entries)>;

/// The documents stay in memory as far as the storage has room beside the demand. `kept_columns`
/// become words even if no document uses them. Throws Error if no document has two tokens, or if
/// the demand alone is too much. near_copies.h says what `merge_near_copies` leaves out.
PreparedCorpus prepare(const StoredCounts& counts, Workers& workers, const Storage& storage = {},
                       const Demand& demand = {}, const std::vector<bool>& kept_columns = {},
                       bool merge_near_copies = false);

}  // namespace killick
