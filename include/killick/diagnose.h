// How well a model's topics can be told apart, and so how long a document must be.
//
//     λ = max ‖x‖∞ / ‖Ax‖₁     κ = max ‖x‖₁ / ‖Ax‖₁     κ̄ = the same over x with r non-zero entries
//
// All are at least 1, and equal 1 for topics that share no word. λ is a linear program. No
// efficient method is known for the other two, but any x proves a lower bound, and a local search
// finds one.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/inverse.h"
#include "killick/model.h"
#include "killick/workers.h"

namespace killick {

struct DiagnoseOptions {
  double accuracy = 0.1;  // The error allowed in each share.
  double confidence = 0.95;
  std::size_t topics_per_document = 5;  // r
};

struct Confusion {
  std::size_t topic;  // A position among the model's topics.
  double weight;      // In the combination of other topics that comes nearest to this one.
};

struct Conditioning {
  /// Proven lower bounds.
  double kappa = 1;
  double restricted_kappa = 1;

  /// For each topic, up to three others that its words can pass for, the heaviest first.
  std::vector<std::vector<Confusion>> confusions;

  /// For each topic, the known words that make its interval under Bound::kTheorem as narrow as the
  /// accuracy. Bound::kRepeats needs at least as many, and more if words repeat.
  /// Infinite if the inverse's bias alone is that large.
  std::vector<double> guaranteed_words;
  /// The words with which maximum likelihood finds the worst-conditioned topic's share that well,
  /// in a document that is half that topic and half an even mix. It is no guarantee.
  double typical_words = 1;
};

/// Throws Error for bad options, or if the inverse is not this model's.
Conditioning diagnose(const Model& model, const Inverse& inverse, const DiagnoseOptions& options,
                      Workers& workers);

}  // namespace killick
