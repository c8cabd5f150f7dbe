// The columns that set each topic apart, with tests that allow for overdispersion.
//
// Document d has n_d tokens and the proportions θ_d, so its count of column w has the mean
// n_d Σ_j θ_dj a_wj. Weighted least squares gives each rate as a departure from the overall one,
//
//     a_wj − p_w = Σ_d h_dj y_dw,   with h_d = M⁻¹ θ_d less a constant, and M = Σ_d n_d θ_d θ_dᵀ.
//
// A column must not help to choose the documents that it is then tested in. So the columns are
// dealt into four parts, and each part is tested with proportions from the other three.
//
// The variance is the larger of two, both under the null that a_wj = p_w. One is the sandwich
// Σ_d h_dj² (y_dw − n_d p_w)², which assumes only that documents are independent. The other gives
// every document the column's mean dispersion, since a topic that lacks a column by chance shows no
// variance of its own. For a true marker both are too large, so its interval errs on the wide side.
//
// The ratio compares a_wj with the rate in all the other topics, (p_w − s_j a_wj) / (1 − s_j),
// where s_j is the topic's share. Each rate is taken as at least zero, and both gain that of half a
// token in the topic. Estimates below zero would hide those of other topics that do use the column,
// so except at the interval's upper end, the others keep at least their part of the positive
// estimates.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/model.h"
#include "killick/stored.h"
#include "killick/workers.h"

namespace killick {

struct Markers {
  /// A column is tested if so many documents hold it.
  static constexpr std::size_t kLeastDocuments = 5;

  std::vector<std::size_t> columns;
  /// The entry for columns[i] and the visible topic j is at i · topics + j. Logarithms are natural,
  /// and q is adjusted for all the tests.
  std::vector<double> log_ratio;
  std::vector<double> low;
  std::vector<double> high;
  std::vector<double> p;
  std::vector<double> q;
  /// Those that have a known word. Under a model of text, duplicates count once.
  std::size_t documents = 0;
};

/// Throws Error unless the counts have the model's columns, and the model two topics or more.
Markers find_markers(const Model& model, const StoredCounts& counts, double confidence,
                     Workers& workers);

}  // namespace killick
