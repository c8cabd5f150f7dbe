// Fixes what learning may assume about a corpus: its words, and each document's weight and fold.
//
// Copies of a document count once. A document longer than ten times the median has its weight cut
// to that length; scaling its counts instead would bias the co-occurrence. The fold comes from the
// document's content, so sorted input is mixed and the order of the input has no effect.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "killick/counts.h"
#include "killick/workers.h"

namespace killick {

constexpr std::size_t kFolds = 8;

/// Some documents of one fold, each at least two words long.
struct FoldPart {
  Counts counts;
  std::vector<float> weights;
  std::vector<float> lengths;
  std::vector<std::uint64_t> keys;  // Seeds for whatever is random about a document.
};

/// Any subset of a prepared corpus.
using Shard = std::array<FoldPart, kFolds>;

struct PreparedCorpus {
  Shard shard;
  /// The input column of each word. Columns that no document in the shard uses are left out.
  std::vector<std::uint32_t> columns;
  std::size_t copies = 0;
  std::size_t too_short = 0;
};

/// Throws Error if no document has two words.
PreparedCorpus prepare(const Counts& counts, Workers& workers);

}  // namespace killick
