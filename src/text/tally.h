// Builds count matrices in parallel.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "killick/stored.h"

namespace killick {

/// Counts one document at a time, in time that does not depend on the size of the vocabulary.
class Tally {
 public:
  explicit Tally(std::size_t vocabulary_size) : vocabulary_size_(vocabulary_size) {}

  /// Sets the document to one occurrence for each entry.
  void set(std::span<const std::uint32_t> words);

  /// Sets it to counts of distinct columns, renumbered. Those that become Interner::kAbsent go.
  void set(const Counts& counts, std::size_t row, std::span<const std::uint32_t> column_of);

  void append_to(Counts& counts);

 private:
  void set_by_sorting(std::span<const std::uint32_t> words);

  std::size_t vocabulary_size_;
  std::size_t seen_ = 0;              // Tokens, in all documents.
  std::vector<std::uint32_t> times_;  // For each word; all zero between documents.
  std::vector<std::uint32_t> words_;
  std::vector<float> values_;
  std::vector<std::uint32_t> ranks_;
  std::vector<std::uint32_t> sorted_words_;
  std::vector<float> sorted_values_;
};

/// One for each thread.
class Tallies {
 public:
  Tallies(std::size_t vocabulary_size, std::size_t threads)
      : vocabulary_size_(vocabulary_size), tallies_(threads) {}

  /// fill(document, tally) sets one document's words.
  template <class Fill>
  StoredCounts::Block block_of(std::size_t documents, std::size_t worker, Fill fill) {
    if (!tallies_[worker]) tallies_[worker] = std::make_unique<Tally>(vocabulary_size_);
    Counts counts(vocabulary_size_);
    for (std::size_t d = 0; d < documents; ++d) {
      fill(d, *tallies_[worker]);
      tallies_[worker]->append_to(counts);
    }
    return StoredCounts::Block::of(counts, 0, documents);
  }

 private:
  std::size_t vocabulary_size_;
  std::vector<std::unique_ptr<Tally>> tallies_;
};

}  // namespace killick
