// The only way in which learning sees a corpus: a request goes out and a sum over documents comes
// back. Memory, disk and a cluster can each be a PassRunner for the same algorithm.
//
// Every sum is kept in fixed point. Integer addition is associative, so a result has the same bits
// however the documents are ordered or divided among threads and shards. A pass keeps no state, so
// running it twice is harmless.
//
// Below, document d has counts y, length n and weight ω, and w_d = ω / (n − 1).
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/preparation.h"
#include "killick/table.h"

namespace killick {

/// One bit for each fold.
using FoldSet = std::uint32_t;
constexpr FoldSet kAllFolds = (1U << kFolds) - 1;
constexpr FoldSet only_fold(std::size_t fold) { return 1U << fold; }
constexpr bool has_fold(FoldSet folds, std::size_t fold) { return (folds & only_fold(fold)) != 0; }

enum class PassKind : std::uint8_t {
  /// sums: for each fold, its documents and fractions, then the totals of each word
  /// (word_totals.h).
  kTotals,
  /// by_word: Σ w_d y yᵀ · state.
  kCooccurrence,
  /// by_word: Σ ω y γ, with γ from the document solver, given topics in `state` and the prior.
  /// What a row lacks of its word's tokens is spread as A_wj α_j (infer/focus.h).
  /// sums: each topic's tables, the exposure (prior.h has both), then each topic's Σ ω y γ.
  kExpectation,
  /// sums: Σ ω log P(hidden half | seen half), then Σ ω (hidden tokens).
  kCompletion,
};

struct PassRequest {
  PassKind kind = PassKind::kTotals;
  FoldSet folds = kAllFolds;
  Matrix state;  // A row for each word.
  /// Row w of by_word is multiplied by units[w], which must bring it within ±2³¹.
  std::vector<float> units;
  std::vector<float> prior;
};

/// An expectation request with units that suit each word's tokens, and no state or prior yet.
PassRequest expectation_request(const std::vector<double>& tokens);

struct PassResult {
  static constexpr double kSumUnit = 0x1p16;

  Table<std::uint32_t> by_word;  // Two's complement.
  std::vector<std::int64_t> sums;

  [[nodiscard]] double sum(std::size_t i) const { return static_cast<double>(sums[i]) / kSumUnit; }

  /// Adds the result of the same request over other documents.
  PassResult& operator+=(const PassResult& other);
};

/// Zeros, in the shape of the request's result.
PassResult result_for(const PassRequest& request, std::size_t words);

class Checkpoints;

class PassRunner {
 public:
  virtual ~PassRunner() = default;

  [[nodiscard]] virtual std::size_t vocabulary_size() const = 0;

  /// Adds the request's sum to `result`, each part of which is empty or has the right shape.
  virtual void run(const PassRequest& request, PassResult& result) = 0;

  /// Where work between passes may be kept for a later run, if anywhere.
  virtual Checkpoints* checkpoints() { return nullptr; }
};

/// The wire form is for machines that run the same release; it is not a storage format. A result
/// travels as its two arrays.
std::string serialise(const PassRequest& request);
PassRequest parse_request(std::string_view bytes);

}  // namespace killick
