#pragma once

#include "killick/table.h"
#include "killick/workers.h"
#include "learn/seeds.h"

namespace killick {

/// Word-topic counts plus the smoothing, scaled so that each topic sums to 1.
Matrix topics_from_counts(Matrix counts, double smoothing, Workers& workers);

/// Takes from the topics what the smoothing gave them of each other's seeds, and scales them again.
Matrix with_seeds_confined(Matrix topics, const Seeds& by_topic, Workers& workers);

}  // namespace killick
