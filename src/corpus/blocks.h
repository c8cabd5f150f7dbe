// The form in which passes read documents: packed blocks, each from one fold.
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
#include "killick/counts.h"
#include "killick/folds.h"
#include "killick/preparation.h"

namespace killick {

/// Some documents of one fold, each at least two tokens long.
struct FoldBlock {
  explicit FoldBlock(std::size_t words = 0) : counts(words) {}

  [[nodiscard]] std::string pack() const;
  void unpack(std::string_view bytes);

  Counts counts;
  std::vector<float> lengths;
  std::vector<std::uint64_t> keys;  // Seeds for whatever is random about a document.
};

/// The blocks that one machine holds.
struct BlockStore {
  Blobs blocks;
  std::vector<std::uint8_t> fold_of_block;
  /// For each word, a bit for each fold that may hold it.
  std::vector<std::uint8_t> folds_of_word;
  std::size_t block_entries;
};

/// Sums over the documents that count, which leaves duplicates out.
struct CountedDocuments {
  std::uint64_t documents = 0;
  std::uint64_t too_short = 0;
  std::uint64_t near_copies = 0;                        // These are left out too.
  std::array<std::uint64_t, kFolds> fold_identities{};  // The sum of each fold's keys.
  std::map<std::uint64_t, std::uint64_t> of_length;     // How many documents have each length.
};

/// Deals documents to blocks, and adds them to `counted`.
class BlockMaker {
 public:
  using Sink = std::function<void(std::size_t fold, std::string block)>;

  /// Only the preparation's columns need be set.
  BlockMaker(const Preparation& preparation, std::size_t block_entries, CountedDocuments& counted,
             Sink sink);

  void add(const Counts& counts, std::size_t row, std::uint64_t fingerprint, std::size_t times);

  /// Hands on the blocks that are not yet full.
  void finish();

  [[nodiscard]] const std::vector<std::uint8_t>& folds_of_word() const { return folds_of_word_; }

 private:
  void flush(std::size_t fold);

  std::size_t block_entries_;
  CountedDocuments& counted_;
  Sink sink_;
  std::vector<std::uint32_t> word_of_column_;
  std::vector<std::uint8_t> folds_of_word_;
  std::vector<std::uint32_t> words_;
  std::array<FoldBlock, kFolds> open_;
};

}  // namespace killick
