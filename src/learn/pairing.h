// Pairs the topics of two fits one to one, by the similarity that killick/stability.h defines.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/table.h"
#include "killick/tuning.h"
#include "killick/workers.h"

namespace killick {

/// One entry for each topic.
struct Pairing {
  std::vector<double> similarity;
  std::vector<std::vector<std::size_t>> partners;
};

/// For each column j of `topics`, its similarity to the sum of parts[j] columns of `others`. Both
/// hold counts or probabilities, a row for each word; `tokens` are the corpus's.
Pairing pair_topics(const Matrix& topics, const std::vector<std::size_t>& parts,
                    const Matrix& others, const std::vector<double>& tokens, const Tuning& tuning,
                    Workers& workers);

}  // namespace killick
