// Corpora whose truth is known. A seed gives the same result on any number of threads.
#pragma once

#include <cstddef>
#include <cstdint>

#include "killick/counts.h"
#include "killick/model.h"
#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

struct PlantOptions {
  std::size_t topics = 20;
  std::size_t words = 2000;
  /// Word j is topic j's anchor, with this probability. At zero there are no anchors.
  double anchor_probability = 0.02;
  /// The other words are drawn from a symmetric Dirichlet; larger values make topics more alike.
  double concentration = 0.1;
  std::uint64_t seed = 0;
};

/// The words are named w0, w1 and so on. Throws Error for sizes or values out of range.
Model plant_topics(const PlantOptions& options);

/// The hard instance of section 6 of Arora et al. (2016): each topic is uniform on a random half of
/// the words. It is well conditioned, yet finding a document's r topics takes about r² words.
Model plant_hard_topics(std::size_t topics, std::size_t words, std::uint64_t seed = 0);

enum class Proportions : std::uint8_t {
  kSparse,          // r topics at random, with weights uniform on their simplex.
  kEven,            // r topics at random, each with weight 1/r.
  kDirichlet,       // With α = r/k for each topic.
  kPrior,           // With the model's own α.
  kSingle,          // One topic at random.
  kLogisticNormal,  // The softmax of normal scores, which are correlated within a group.
  kPachinko,        // A Dirichlet over the groups, then one over each group's topics.
};

struct SimulateOptions {
  static constexpr double kMaxTokens = 4e9;
  static constexpr double kMaxShares = 1e9;  // Documents × topics.

  std::size_t documents = 1000;
  std::size_t length = 200;
  Proportions proportions = Proportions::kSparse;
  /// r. It also sets the spread of the last two kinds, so that about r topics matter. At most k is
  /// used.
  std::size_t topics_per_document = 5;
  /// Topic j is in group j mod this. Zero means about √k groups.
  std::size_t groups = 0;
  /// Of two logistic-normal scores in one group.
  double correlation = 0.5;
  std::uint64_t seed = 0;
};

struct Simulation {
  Counts counts;
  Table<double> proportions;
};

/// A longer corpus with the same seed starts with the same documents.
Simulation simulate(const Model& model, const SimulateOptions& options, Workers& workers);

/// Documents with the given proportions, a row for each, which are scaled to sum to 1.
Counts draw_documents(const Model& model, const Table<double>& proportions, std::size_t length,
                      std::uint64_t seed, Workers& workers);

}  // namespace killick
