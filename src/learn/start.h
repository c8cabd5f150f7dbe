// What refinement starts from: the anchor topics (spectral/anchor_topics.h), or an earlier model
// that is to be updated (earlier_model.h).
#pragma once

#include <optional>
#include <vector>

#include "killick/plan.h"
#include "killick/table.h"
#include "learn/seeds.h"

namespace killick {

/// What a model learned from documents that are gone.
struct EarlierDocuments {
  Matrix counts;  // Words × topics. Refinement adds to them, and never changes them.
  std::vector<float> prior;
  double smoothing = 0;
};

struct Start {
  Matrix memberships;  // P(topic | word), a row for each word.
  Seeds seeds;         // For each topic.
  /// The share of the tokens that each topic may grow to: 1 unless it is a narrow theme.
  std::vector<double> largest_shares;
  Plan plan;
  std::optional<EarlierDocuments> earlier;
};

}  // namespace killick
