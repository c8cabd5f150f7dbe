#pragma once

#include <cstddef>
#include <vector>

#include "killick/stored.h"
#include "killick/workers.h"

namespace killick {

/// killick/evaluate.h defines these.
struct Coherence {
  std::vector<double> by_topic;
  std::vector<std::size_t> absent_words;
  double diversity = 0;
};

/// `top` holds some columns of the counts for each topic.
Coherence coherence_of(const std::vector<std::vector<std::size_t>>& top, const StoredCounts& counts,
                       Workers& workers);

}  // namespace killick
