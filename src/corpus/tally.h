// Builds count matrices in parallel.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "killick/stored.h"

namespace killick {

/// Counts one document at a time, in time that does not depend on the size of the vocabulary.
class Tally {
 public:
  explicit Tally(std::size_t vocabulary_size) : times_(vocabulary_size) {}

  void add(std::uint32_t word, std::uint32_t times) {
    if (times_[word] == 0) words_.push_back(word);
    times_[word] += times;
  }

  void move_to(Counts& counts) {
    std::ranges::sort(words_);
    values_.clear();
    for (const auto word : words_)
      values_.push_back(static_cast<float>(std::exchange(times_[word], 0)));
    counts.add_document(words_, values_);
    words_.clear();
  }

 private:
  std::vector<std::uint32_t> times_;
  std::vector<std::uint32_t> words_;
  std::vector<float> values_;
};

/// One for each thread.
class Tallies {
 public:
  Tallies(std::size_t vocabulary_size, std::size_t threads)
      : vocabulary_size_(vocabulary_size), tallies_(threads) {}

  /// fill(document, tally) adds one document's words.
  template <class Fill>
  StoredCounts::Block block_of(std::size_t documents, std::size_t worker, Fill fill) {
    if (!tallies_[worker]) tallies_[worker] = std::make_unique<Tally>(vocabulary_size_);
    Counts counts(vocabulary_size_);
    for (std::size_t d = 0; d < documents; ++d) {
      fill(d, *tallies_[worker]);
      tallies_[worker]->move_to(counts);
    }
    return StoredCounts::Block::of(counts, 0, documents);
  }

 private:
  std::size_t vocabulary_size_;
  std::vector<std::unique_ptr<Tally>> tallies_;
};

}  // namespace killick
