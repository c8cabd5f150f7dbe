// Shares one document's tokens among fixed topics. Refinement and inference both use it.
//
// With topics A and prior α, it seeks responsibilities γ_w and expected counts n = Σ_w y_w γ_w with
//
//     γ_wj ∝ A_wj (g(n_j − γ_wj) + α_j),    g(m) = m² / (m + s).
//
// Leaving a token's own γ out (CVB0) removes EM's bias on short documents. The shrinkage s
// discounts the small, spread-out counts that a sampler would mostly see as zero.
//
// Those sweeps are costly, so cheaper ones find the start. The first uses γ_wj ∝ A_wj α_j; it moves
// n only part of the way from the prior, so its multiplicative step is taken twice. The "mixture"
// sweeps that follow use γ_wj ∝ A_wj (g(n_j) + α_j). Nothing carries over between documents.
//
// Learning solves each document many times, and takes two short cuts. A document of many words has
// only mixture sweeps, with their steps taken twice and a larger s in place of leaving out. A tiny
// one has a single "product" sweep,
//
//     γ_wj ∝ A_wj α_j Π_{v≠w} (1 + c A_vj / (A_v · α)),
//
// over its other tokens v: each either shares w's topic or is a fresh draw from the prior. With
// c = 1 that is the exact posterior of two tokens. It keeps the doubt between the readings of a
// title, where repeated sweeps would settle on one, and so gives better topics.
//
// Refinement may run all sweeps but the first on a document's main topics alone (focus.h).
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "infer/focus.h"
#include "kernels/kernels.h"
#include "killick/table.h"

namespace killick {

struct Sweeps {
  bool focused;       // Whether a document may be cut down to its main topics (focus.h).
  int most_settling;  // Accelerated mixture sweeps, which end when n stops moving.
  int mixture;        // A short document has one.
  /// For a document with that many distinct words. Leaving a token out matters most in a short one,
  /// whose sweeps are also the cheapest. With none, γ is not kept.
  int (*leave_out)(std::size_t);
  bool short_cuts = false;  // Whether to take those of learning. γ is then always kept.
};

/// Refinement visits a document many times while the topics move; inference visits it once.
constexpr Sweeps kRefinementSweeps{.focused = true,
                                   .most_settling = 0,
                                   .mixture = 2,
                                   .leave_out = [](std::size_t) { return 4; },
                                   .short_cuts = true};
/// For comparing topics by a held-out fold.
constexpr Sweeps kScoringSweeps{
    .focused = true, .most_settling = 0, .mixture = 2, .leave_out = [](std::size_t) { return 4; }};
constexpr Sweeps kInferenceSweeps{
    .focused = false, .most_settling = 500, .mixture = 1, .leave_out = [](std::size_t size) {
      return static_cast<int>(192 / std::max(size, kernels::kShortDocument));
    }};

/// Serves one thread. The topics, a row for each word, must outlive it.
class DocumentSolver {
 public:
  static constexpr float kShrinkage = 0.8F;

  DocumentSolver(const Matrix& topics, std::span<const float> prior, Sweeps sweeps);

  /// Whether some topic can emit the word. A document to be solved may hold only such words.
  [[nodiscard]] bool knows(std::uint32_t word) const;

  void solve(const kernels::Document& document);

  /// Lets the next solve fetch what follows it: the rows of the table to which it will be
  /// scattered, and the topics of the document after it. This changes no result.
  void look_ahead(const kernels::Document& document, const Table<std::uint32_t>& target,
                  const kernels::Document& next);

  /// Adds the γ of the document just solved to a table; if it was focused, less the prior's part.
  void scatter(const kernels::Document& document, kernels::Scatter to) const;

  /// n
  [[nodiscard]] std::span<const float> expected_counts() const { return rows_.row(kExpected); }

  /// The posterior mean (n + α) / Σ(n + α).
  void proportions(std::span<double> out) const;

  /// For the document just solved: each topic's expected tables, from which the prior is learned.
  std::span<const float> tables(const kernels::Document& document);

 private:
  enum Row : std::uint8_t { kPrior, kExpected, kTables, kFocusedTables, kRows };

  void take_short_cuts(std::size_t words, float tokens);

  const Matrix& topics_;
  Sweeps sweeps_;
  Focus focus_;
  kernels::Solve solve_{};
  kernels::UpcomingRows target_rows_{};
  kernels::UpcomingRows next_rows_{};
  Matrix rows_;
  std::vector<float> totals_;
  Matrix responsibilities_;
};

/// A document that is put together word by word.
class DocumentBuffer {
 public:
  void clear() {
    words_.clear();
    counts_.clear();
  }
  void add(std::uint32_t word, float count) {
    words_.push_back(word);
    counts_.push_back(count);
  }
  [[nodiscard]] kernels::Document view() const {
    return {.words = words_.data(), .counts = counts_.data(), .size = words_.size()};
  }

 private:
  std::vector<std::uint32_t> words_;
  std::vector<float> counts_;
};

}  // namespace killick
