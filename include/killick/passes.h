// The only way in which learning sees a corpus. In a *pass*, a request goes out and a sum over the
// documents of some folds comes back. A *runner* carries passes out (runners.h), so memory, disk
// and a cluster all serve one algorithm.
//
// Every sum is kept in fixed point. Integer addition is associative, so a result has the same bits
// however the documents are ordered or divided among threads and machines. A pass keeps no state,
// so running it twice is harmless.
//
// Below, a document has the counts y, the length n and the weight ω = min(1, length cap / n). Each
// pair of its tokens has the weight w = ω / (n − 1).
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "killick/folds.h"
#include "killick/table.h"

namespace killick {

/// A sum of terms that were each rounded to a whole number of steps.
struct FixedSum {
  static constexpr double kStepsInOne = 0x1p16;

  std::int64_t steps = 0;

  /// Halves are rounded away from zero.
  static std::int64_t steps_in(double term) {
    return static_cast<std::int64_t>((term * kStepsInOne) + std::copysign(0.5, term));
  }

  void add(double term) { steps += steps_in(term); }
  [[nodiscard]] double value() const { return static_cast<double>(steps) / kStepsInOne; }

  bool operator==(const FixedSum&) const = default;
};

/// A row of sums for each word, in two's complement. The request's `units` say how many steps make
/// one in each row, and must keep the row within ±2³¹.
using WordSums = Table<std::uint32_t>;

/// Asks what each fold holds of each word.
struct TotalsRequest {
  FoldSet folds = kAllFolds;
};

struct TotalsResult {
  struct Fold {
    FixedSum documents;
    FixedSum fractional_counts;  // The number of counts that are not whole.
    // The rest have an entry for each word.
    std::vector<FixedSum> tokens;      // Σ ω y, with each term at least one step.
    std::vector<FixedSum> self_pairs;  // Σ w y²
    std::vector<FixedSum> repeats;     // Σ w y (y − 1), over the counts above one.
    std::vector<FixedSum> document_frequencies;

    bool operator==(const Fold&) const = default;
  };
  std::array<Fold, kFolds> folds;

  bool operator==(const TotalsResult&) const = default;
};

/// Asks for the product of the word co-occurrence Σ w y yᵀ with some vectors.
struct CooccurrenceRequest {
  FoldSet folds = kAllFolds;
  Matrix vectors;            // Words × vectors.
  std::vector<float> units;  // For each word.
};

struct CooccurrenceResult {
  WordSums product;

  bool operator==(const CooccurrenceResult&) const = default;
};

/// Asks how the tokens divide among given topics. In each document, the document solver finds the
/// share γ of each word that each topic takes.
struct ExpectationRequest {
  FoldSet folds = kAllFolds;
  Matrix topics;             // Words × topics.
  std::vector<float> prior;  // For each topic.
  std::vector<float> units;  // For each word; see expectation_units.
};

/// The finest units that cannot overflow, given each word's tokens in the whole corpus.
std::vector<float> expectation_units(const std::vector<double>& tokens);

struct ExpectationResult {
  /// Σ ω y γ, as words × topics. A document may leave out the part of γ that is due to the prior,
  /// so what a row lacks of its word's tokens belongs to the topics in proportion to A_wj α_j.
  WordSums counts;
  std::vector<FixedSum> topic_tokens;  // Σ ω y γ over all words, for each topic.
  /// The numerator and the denominator of Minka's fixed point for the next prior. With n_dj the
  /// tokens of document d in topic j, `tables` is Σ_d α_j (ψ(n_dj + α_j) − ψ(α_j)), the expected
  /// number of tables in a Chinese restaurant process, and `exposure` is Σ_d ψ(n_d + Σα) − ψ(Σα).
  std::vector<FixedSum> tables;
  FixedSum exposure;

  bool operator==(const ExpectationResult&) const = default;
};

/// Asks how well given topics predict a hidden half of each document from its other half.
struct CompletionRequest {
  FoldSet folds = kAllFolds;
  Matrix topics;             // Words × topics.
  std::vector<float> prior;  // For each topic.
};

struct CompletionResult {
  FixedSum log_likelihood;  // Σ ω log P(hidden half | seen half)
  FixedSum hidden_tokens;   // Σ ω (tokens in the hidden half)

  bool operator==(const CompletionResult&) const = default;
};

/// Gives each part of a result the shape that the request calls for. An empty part becomes zeros,
/// and one that has the shape already keeps its sums.
void shape_result(const TotalsRequest& request, std::size_t words, TotalsResult& result);
void shape_result(const CooccurrenceRequest& request, std::size_t words,
                  CooccurrenceResult& result);
void shape_result(const ExpectationRequest& request, std::size_t words, ExpectationResult& result);
void shape_result(const CompletionRequest& request, std::size_t words, CompletionResult& result);

class Checkpoints;

class PassRunner {
 public:
  virtual ~PassRunner() = default;

  [[nodiscard]] virtual std::size_t vocabulary_size() const = 0;

  /// Each adds the request's sums to `result`, whose parts are empty or have the right shape. A
  /// caller can thus use one large table for many passes.
  virtual void run(const TotalsRequest& request, TotalsResult& result) = 0;
  virtual void run(const CooccurrenceRequest& request, CooccurrenceResult& result) = 0;
  virtual void run(const ExpectationRequest& request, ExpectationResult& result) = 0;
  virtual void run(const CompletionRequest& request, CompletionResult& result) = 0;

  /// Only the library's own wrapper, which lets a killed fit resume, overrides this.
  virtual Checkpoints* checkpoints() { return nullptr; }
};

}  // namespace killick
