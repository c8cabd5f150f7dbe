// Places topics on a plane, near those that they share documents with.
//
// The lift of two topics is how much more often they meet in a document than their other meetings
// would suggest. A step between them is shorter the larger their lift is, and their distance d is
// the shortest path of such steps. The points x start from the classical scaling of d, and then
// lower the stress Σ (‖x_i − x_j‖ − d_ij)² / d_ij³ by majorisation (Gansner, Koren and North,
// 2004).
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "killick/table.h"
#include "killick/workers.h"

namespace killick {

/// An entry for each topic.
struct TopicMap {
  std::vector<std::array<double, 2>> points;
  /// Up to three topics whose lift with it is above 1, the largest first.
  std::vector<std::vector<std::size_t>> neighbours;
};

/// From a model's `topic_cooccurrence`.
TopicMap map_topics(const Table<double>& topic_cooccurrence, Workers& workers);
TopicMap map_topics(const Table<double>& topic_cooccurrence);

}  // namespace killick
