// Topic shares in cells, which are groups and periods, and their differences, with intervals.
//
// A cell's shares are the clustered means of its documents' unbiased shares. Negative means become
// zero, and the rest are scaled to sum to 1.
//
// A text is mostly about a topic or not at all, so a small group often lacks a rare topic by
// chance, and then shows almost no variance. Its intervals would cover as little as 75% of the
// time. So, as in Wilson's interval, a share's variance is taken to grow as φ m (1 − m) Σ h_c²,
// where h_c is a cluster's part of the weight and the dispersion φ is that of all cells together.
// This only ever widens an interval, on one side, and only while a share's error is over a tenth of
// the share.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "killick/clustered_mean.h"
#include "killick/observations.h"
#include "killick/unbiased.h"

namespace killick {

/// One topic in one cell. What cannot be estimated is NaN.
struct Effect {
  static constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

  double share = kUnknown;
  double low = kUnknown;
  double high = kUnknown;
  double difference = kUnknown;  // The share, less that of the reference cell.
  double difference_low = kUnknown;
  double difference_high = kUnknown;
  double p = kUnknown;
  double q = kUnknown;  // Adjusted for all the table's tests (Benjamini and Hochberg, 1995).
};

struct CellSummary {
  std::size_t documents = 0;
  std::size_t clusters = 0;
  double freedom = 0;         // NaN for a single cluster.
  bool only_dropped = false;  // Dropped topics leave no text to share out.
};

struct Effects {
  std::vector<CellSummary> cells;
  std::vector<Effect> rows;  // Every cell for the first topic, then for the second, and so on.
};

/// `references` has, for each cell, the other cell from which its differences are measured, if any.
/// `topics` are the columns of the shares that the table has. No cell may be empty.
Effects compare_cells(const UnbiasedShares& shares, const Observations& observed,
                      std::span<const std::optional<std::size_t>> references,
                      std::span<const std::size_t> topics, double confidence);

/// Each topic's share of all the rows, given the source of each. A source is taken for a cluster.
std::vector<double> overall_shares(const UnbiasedShares& shares,
                                   std::span<const std::size_t> sources, Weight weight);

/// φ, for each topic.
std::vector<double> dispersion_of(std::span<const ClusteredMean> means);

/// Scaling takes more from a noisy cell, so the interval allows for the unscaled mean too.
Estimate share_of(const ClusteredMean& mean, std::span<const double> dispersion);

/// Between the two shares.
Estimate difference_of(const ClusteredMean& mean, const ClusteredMean& base,
                       std::span<const double> dispersion);

}  // namespace killick
