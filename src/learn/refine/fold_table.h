// One fold's expected word-topic counts, in far less memory than words × topics.
//
// Each word that the fold has gets a slot, whose size follows from its tokens there and never
// changes. A few tokens can be in only a few topics, so with many topics a rare word's slot is
// *packed*: it keeps the largest counts that it has room for, and gives every other topic the mean
// of the rest, the *floor*. That rest is mostly due to the smoothing, and so is nearly even anyway.
// Any other slot is a whole row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/kernels.h"
#include "killick/table.h"
#include "killick/workers.h"
#include "passes/checkpoints.h"

namespace killick {

class FoldTable {
 public:
  FoldTable() = default;

  /// Zeros, with slots for words that have these tokens.
  FoldTable(std::vector<float> tokens, std::size_t topics);

  /// A table that knows the fold's words, but counts none of them.
  static FoldTable uncounted(std::vector<float> tokens, std::size_t topics);

  /// The most that a table takes for each word on average, whatever the corpus.
  static std::size_t most_bytes_per_word(std::size_t topics);

  [[nodiscard]] std::size_t words() const { return tokens_.size(); }
  [[nodiscard]] std::size_t topics() const { return topics_; }
  [[nodiscard]] const std::vector<float>& tokens() const { return tokens_; }

  /// Sets each word's counts to its row times its scale. Returns each topic's tokens.
  std::vector<double> assign(const Matrix& rows, const std::vector<float>& scales,
                             Workers& workers);

  /// Adds the counts of some words to their rows of `sums`.
  void add_to(Matrix& sums, std::size_t begin, std::size_t end) const;

  [[nodiscard]] Matrix unpacked() const;

  /// The words from `begin` to `end`, as the kernels see them.
  [[nodiscard]] kernels::FoldRows rows(std::size_t begin, std::size_t end) const;

  void add_to(CheckpointState& saved) { saved.add(slots_); }

 private:
  std::size_t topics_ = 0;
  std::vector<float> tokens_;
  std::vector<std::uint32_t> starts_;  // The limit on topics × words keeps them within 32 bits.
  mutable Matrix slots_;               // One row. The kernels have one view to read and to write.
};

}  // namespace killick
