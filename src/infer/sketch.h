// A sparse stand-in for many topics.
//
// A word belongs to a few topics, and the rest give it only their smoothing, which is much the same
// row u for every word. So with p and C as in geometry.h,
//
//     C ≈ S + t uᵀ,
//
// where S keeps the entries that stand out, and t_w makes row w sum to 1. The floor u is treated as
// one more topic, the last, in which word w has the entry t_w.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/kernels.h"
#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

class Sketch {
 public:
  /// Empty if the topics are too few or too dense for a sketch to save time.
  static std::optional<Sketch> of(const Matrix& topics, Workers& workers);

  [[nodiscard]] kernels::SparseRows rows() const;
  [[nodiscard]] const std::vector<float>& totals() const { return totals_; }  // p
  [[nodiscard]] const std::vector<float>& floor() const { return floor_; }    // u

  /// Sums weight_w C_w C_wᵀ over the words, for each of the kInverseLanes columns of `weights`.
  void sum_products(const Matrix& weights, const std::function<void()>& poll, Matrix& sums) const;

  /// Writes one of those sums to the upper triangle of `gram`.
  void unpack(const Matrix& sums, std::size_t lane, Table<double>& gram) const;

 private:
  void index_by_topic();
  /// Of entry (i, j) in the sums, which hold an upper triangle.
  [[nodiscard]] std::size_t place_of(std::size_t i, std::size_t j) const;

  std::vector<float> totals_;
  std::vector<float> floor_;
  std::vector<std::uint32_t> starts_{0};
  std::vector<kernels::SparseEntry> entries_;
  std::vector<std::vector<kernels::Occurrence>> by_topic_;
};

}  // namespace killick
