// Fixes what learning may assume about a corpus: its words, and each document's weight and fold.
//
// Copies of a document count once. A document longer than some multiple of the median has its
// weight cut to that length. The multiple is a five-hundredth of the documents, from 10 to 30.
// Scaling its counts instead would bias the co-occurrence. The fold comes from the document's
// content, so sorted input is mixed and the order of the input has no effect.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/blobs.h"
#include "corpus/copies.h"
#include "killick/folds.h"

namespace killick {

/// Some documents of one fold, each at least two words long.
struct FoldPart {
  Counts counts;
  std::vector<float> lengths;
  std::vector<std::uint64_t> keys;  // Seeds for whatever is random about a document.

  [[nodiscard]] std::string pack() const;
  void unpack(std::string_view bytes);
};

/// What is known of a whole corpus, wherever its documents lie.
struct Preparation {
  /// Throws Error if no document has two words. `also` are columns to keep though none uses them.
  explicit Preparation(const Census& census, const std::vector<bool>& also = {});

  /// The input column of each word. Columns that learning would not see are left out.
  std::vector<std::uint32_t> columns;
  std::size_t all_columns;
  std::size_t documents;

  /// The rest add up over the distinct documents.
  std::size_t counted = 0;
  std::size_t too_short = 0;
  std::uint64_t identity = 0;  // A hash of all that learning sees, in any order.
  std::map<std::uint64_t, std::uint64_t> documents_of_length;

  [[nodiscard]] double giant_length() const;
};

/// Deals distinct documents to blocks of one fold each, and adds them to the preparation's sums.
class BlockMaker {
 public:
  using Sink = std::function<void(std::size_t fold, std::string block)>;
  BlockMaker(Preparation& preparation, std::size_t block_entries, Sink sink);

  void add(const Counts& counts, std::size_t row, std::uint64_t fingerprint, std::size_t times);
  void finish();

  [[nodiscard]] const std::vector<std::uint8_t>& folds_of_word() const { return folds_of_word_; }

 private:
  void flush(std::size_t fold);

  Preparation& preparation_;
  std::size_t block_entries_;
  Sink sink_;
  std::vector<std::uint32_t> word_of_column_;
  std::vector<std::uint8_t> folds_of_word_;
  std::vector<std::uint32_t> words_;
  std::array<FoldPart, kFolds> open_;
};

/// Any subset of a prepared corpus.
struct Shard {
  Blobs blocks;
  std::vector<std::uint8_t> fold_of_block;
  /// For each word, a bit for each fold that may hold it.
  std::vector<std::uint8_t> folds_of_word;
  std::size_t block_entries;
  double giant_length;
};

struct PreparedCorpus : Preparation {
  Shard shard;
};

/// The bytes that learning will need for so many words, and a document with so many of them.
using Demand = std::function<double(std::size_t words, std::size_t most_entries)>;

/// The shard stays in memory as far as the storage has room beside the demand. Throws Error if the
/// demand alone is too much.
PreparedCorpus prepare(const StoredCounts& counts, Workers& workers, const Storage& storage = {},
                       const Demand& demand = {}, const std::vector<bool>& also = {});

}  // namespace killick
