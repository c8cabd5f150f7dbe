// Intervals for all k shares of a document with counts y and length n, centred on By/n.
//
// The theorem's bound. If the words are independent draws from Ax, each adds a term in [−λ_i, λ_i]
// to row i of By. By Hoeffding's inequality and a union bound, with probability 1 − ε every entry
// of By/n is then within this distance of the truth, with v = n:
//
//     δ + λ_i √(2 v ln(2k/ε)) / n
//
// The bound with repeats. In real text a word that came once comes again, so what is independent is
// not each token but each word's surplus e_w = y_w − n(Ax)_w. The error of By is Σ_w B_iw e_w, and
// if the surpluses have independent, even signs, the same inequality holds with v = Σ_w e_w²: a
// word that comes m times too often is one draw of weight m. Since x is unknown, we measure
//
//     s = min_z ‖y − Az‖²,
//
// the part of the counts that no combination of topics explains, and take
//
//     v = n + kRepeatWeight · max(s − n, 0).
//
// Independent draws have E s < n however often their words repeat, so their intervals shrink as
// 1/√n. Writing a text out many times makes s grow as n², and so proves nothing new.
//
// B is near ±λ even on words that a topic hardly emits, so a document's style can add up to a share
// with no repeats at all. When δ = 0, each interval is therefore stretched to cover a second one,
// from the unbiased inverse C of least variance, whose large entries are on the topic's own words:
//
//     (Cy)_i / n ± σ_i √(2 v ln(2/ε)) / n,
//
// where σ_i² is the variance of C_iw over the document's tokens. It needs no union bound, since the
// first interval has paid for that. On independent draws it mostly lies inside the first.
//
// These intervals contain the theorem's, so its guarantee holds for them too. For text with bursts
// they are an approximation, because s stands in for Σ e_w². No likelihood has any part in them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "infer/cholesky.h"
#include "kernels/kernels.h"
#include "killick/infer.h"
#include "killick/inverse.h"
#include "killick/model.h"
#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// 2 ln(2k/ε)
double hoeffding_factor(std::size_t topics, double confidence);

class Intervals {
 public:
  /// The model and its inverse must outlive this.
  Intervals(const Model& model, const Inverse& inverse, const InferOptions& options,
            Workers& workers);

  /// By/n, or zeros for a document with no tokens.
  [[nodiscard]] std::vector<double> centres(const kernels::Document& document, double tokens) const;

  /// Writes the intervals around `centres`, cut to [0, 1].
  void bound(const kernels::Document& document, double tokens, std::span<const double> centres,
             std::span<double> low, std::span<double> high) const;

  /// Whether a likelihood-based estimate is further from `centres` than independent draws allow.
  [[nodiscard]] bool is_misfit(double tokens, std::span<const double> centres,
                               std::span<const double> estimate) const;

 private:
  /// s
  [[nodiscard]] double unexplained(const kernels::Document& document) const;
  /// Stretches the intervals to cover those from C. Here and below, `variance` is v.
  void cover_second_estimate(const kernels::Document& document, double tokens, double variance,
                             std::span<double> low, std::span<double> high) const;
  [[nodiscard]] std::vector<double> radii(double tokens, double variance, double confidence) const;

  const Matrix& topics_;
  const Inverse& inverse_;
  Bound bound_;
  double confidence_;
  /// Its rows combine the topics into an orthonormal basis of their span. Only for Bound::kRepeats.
  Cholesky basis_;
  Table<double> second_inverse_;  // Cᵀ, or empty if it is not used.
};

}  // namespace killick
