// Cuts a document's problem down to the few topics that it uses, so that a sweep's cost does not
// grow with k.
//
// Under a prior of strength a, a document of n tokens is expected to use k (1 − (1 + n/a)^(−a/k))
// topics. The focus has room for half as many again, and takes those with the largest counts after
// the first sweep. The others stay at their prior, and so pool into one column Σ_j A_wj α_j with a
// fixed weight of 1.
//
// Every γ_w is then a multiple of A_wj α_j, "the prior's part", plus a few terms for chosen topics.
// Learning adds up only those terms, and spreads what remains of each word once for all documents.
// A term below 1/128 is rounded at random to that or to zero, which spares most of the writes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/kernels.h"
#include "killick/table.h"

namespace killick {

class Focus {
 public:
  explicit Focus(std::span<const float> prior);

  /// The columns that a document needs, or zero if a focus would save it too little.
  [[nodiscard]] std::size_t columns_for(double tokens) const;

  /// Turns a started solve into the focused one, and returns the document as that sees it.
  kernels::Document narrow(const kernels::Document& document, std::size_t columns,
                           kernels::Solve& solve);

  /// Replaces the first sweep's counts by the focused ones. The pooled topics share the pool's
  /// count as they shared the first sweep's.
  void widen_counts(std::span<float> expected) const;

  /// A pooled topic's count is small, so nearly each of its tokens is a table.
  void widen_tables(const float* focused, std::span<const float> expected,
                    std::span<float> tables) const;

  [[nodiscard]] double strength() const { return strength_; }
  [[nodiscard]] const kernels::Focus& view() const { return view_; }

 private:
  double topics_;
  double strength_;
  std::size_t most_columns_;
  kernels::Focus view_{};
  Table<std::uint32_t> chosen_;
  Matrix prior_and_counts_;
  Matrix rows_;
  std::vector<std::uint32_t> row_numbers_;
};

}  // namespace killick
