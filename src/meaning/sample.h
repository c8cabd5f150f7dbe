// Steps 1 and 2 of killick/joint_fit.h, on one machine.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/embeddings.h"
#include "killick/joint_fit.h"
#include "killick/stored.h"

namespace killick {

struct EmbeddedSample {
  /// For each document of the corpus.
  std::vector<bool> is_counted;
  LeftOut left_out;
  /// How many documents count, and how many of those have embeddings.
  std::size_t counted = 0;
  std::size_t embedded = 0;

  /// Some of the latter, in an order that is random but depends on their content alone.
  Counts counts;
  std::vector<std::size_t> rows;
};

EmbeddedSample sample_of(const StoredCorpus& corpus, const Embeddings& embeddings,
                         const Storage& storage, Workers& workers);

}  // namespace killick
