// Topic proportions for documents, and how far to trust them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "killick/counts.h"
#include "killick/inverse.h"
#include "killick/methods.h"
#include "killick/model.h"
#include "killick/table.h"
#include "killick/text.h"
#include "killick/workers.h"

namespace killick {

/// Entries of By/n below the threshold become zero. The theorem's is τ = 2λ√(ln k / n) + δ.
enum class Threshold : std::uint8_t {
  kPractical,  // τ/4.5; for kLinear and kPseudoinverse, √(ln k) typical standard errors.
  kTheorem,
  kNone,
};

/// What the intervals assume of a document. docs/method.md gives both formulas.
enum class Bound : std::uint8_t {
  /// Words may come in bursts. Repeats that the topics do not explain widen the intervals.
  kRepeats,
  /// Every token is an independent draw. Never wider, but too narrow for real text.
  kTheorem,
};

struct InferOptions {
  Method method = Method::kAuto;

  /// For the three linear methods, and for the TLI estimate that kTliMle and kMap start from.
  Threshold threshold = Threshold::kPractical;
  /// Unless zero, keeps this many of the largest entries in place of a threshold.
  std::size_t top = 0;
  /// For the linear methods. If no entry is left, the normalised form keeps the largest.
  bool normalise = true;
  InverseOptions inverse = {};

  /// The likelihood methods stop when no move can gain this much in log-likelihood for each token.
  double tolerance = 1e-7;
  int max_iterations = 2000;

  /// For kGibbs. A document's draws depend on the seed and its own words alone.
  std::uint64_t seed = 0;
  int burn_in = 200;
  int samples = 1000;

  /// Unless zero, the chance that all k intervals of a document hold together.
  double confidence = 0;
  Bound bound = Bound::kRepeats;
  bool standard_errors = false;  // Not for the linear methods.

  /// Whether the results have a column for each hidden topic too, after the visible ones.
  bool include_hidden = false;

  [[nodiscard]] bool needs_inverse() const;
  /// Whether documents' embeddings count (meaning.h).
  [[nodiscard]] bool takes_embeddings() const {
    return method == Method::kAuto && confidence == 0 && !standard_errors;
  }

  /// Throws Error if a value is out of range or contradicts the method.
  void check() const;

  /// For a host that knows which options its user gave: throws Error if one of those would have no
  /// effect. The names are those of the members, and "delta" for the inverse's.
  void check_given(const std::vector<std::string>& names) const;
};

enum class Status : std::uint8_t { kOk, kEmpty, kNoKnownWords };

/// "ok", "empty" or "no_known_words".
std::string_view status_name(Status status);

/// One row for each document, in order. A row depends on its document, the model and the options
/// alone.
struct Inference {
  /// Rows sum to 1 unless `normalise` is off. A document whose status is not kOk gets the model's
  /// shares.
  Table<double> proportions;
  std::vector<double> tokens;  // Of words that the model knows.
  std::vector<Status> status;
  /// The share of each document that went to dropped topics. The proportions are of the rest.
  std::vector<double> dropped;
  /// Zero where a likelihood method ran out of iterations.
  std::vector<std::uint8_t> converged;

  /// The rest are empty unless asked for. A topic whose `low` is above zero is certainly present,
  /// with the options' confidence and under their bound.
  Table<double> low;
  Table<double> high;
  /// One where the words plainly are not independent draws from these topics, so that neither
  /// Bound::kTheorem nor the standard errors hold. It does not depend on the bound.
  std::vector<std::uint8_t> misfit;
  Table<double> standard_errors;
  /// Whether some count was a fraction, for which neither intervals nor standard errors hold.
  bool weighted = false;
};

/// Does the work that depends on the model alone once, for any number of batches. It can serve many
/// threads at once, each with its own Workers.
class Inferrer {
 public:
  /// If the options need an inverse, it is `inverse` when given, else the model's when that meets
  /// them, else a new one, as it always is with dropped topics. The model and `inverse` must
  /// outlive this. Throws Error for bad options, and for dependent topics if the method has no
  /// answer for them.
  Inferrer(const Model& model, const InferOptions& options, Workers& workers,
           const Inverse* inverse = nullptr);
  Inferrer(const Inferrer&) = delete;
  Inferrer& operator=(const Inferrer&) = delete;
  ~Inferrer();

  /// Throws Error unless the counts have the model's columns.
  [[nodiscard]] Inference infer(const Counts& counts, Workers& workers) const;

  /// The corpus comes from TextCounter::count_known with the model's vocabulary, or is the one
  /// fitted.
  [[nodiscard]] Inference infer(const TextCorpus& corpus, Workers& workers) const;

 private:
  struct Plan;
  class Thread;
  std::unique_ptr<Plan> plan_;
};

/// For one batch.
Inference infer(const Model& model, const Counts& counts, Workers& workers,
                const InferOptions& options = {});
Inference infer(const Model& model, const TextCorpus& corpus, Workers& workers,
                const InferOptions& options = {});

}  // namespace killick
