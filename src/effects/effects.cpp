#include "killick/effects.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "effects/dropped_topics.h"
#include "effects/false_discoveries.h"
#include "killick/error.h"

namespace killick {
namespace {

// With so many, a share's error is a tenth of it. Until then its skew costs skewed clusters about
// two points of coverage.
constexpr double kEnoughEvents = 100;

double sum_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

std::vector<double> as_shares(std::vector<double> means) {
  for (double& mean : means) mean = std::max(mean, 0.0);
  const double sum = sum_of(means);
  for (double& mean : means) mean /= sum;
  return means;
}

ClusteredMean mean_of(const UnbiasedShares& shares, const ObservedCell& cell) {
  ClusteredMean mean(shares.shares, cell.observations);
  const auto has_dropped = [&](const Observation& observation) {
    return has_dropped_topics(shares.shares.row(observation.row));
  };
  if (std::ranges::any_of(cell.observations, has_dropped)) mean.divide_by_sum(kLeastKept);
  return mean;
}

void set_q_values(std::vector<Effect>& rows) {
  std::vector<double> p_values(rows.size());
  std::ranges::transform(rows, p_values.begin(), &Effect::p);
  const std::vector<double> adjusted = q_values(p_values);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].q = adjusted[i];
}

void check_references(std::size_t cells, std::span<const std::optional<std::size_t>> references) {
  const auto is_no_cell = [&](std::optional<std::size_t> cell) { return cell && *cell >= cells; };
  if (references.size() != cells || std::ranges::any_of(references, is_no_cell)) {
    throw Error("each cell's reference must be another cell, or none");
  }
}

}  // namespace

std::vector<double> dispersion_of(std::span<const ClusteredMean> means) {
  if (means.empty()) return {};
  std::vector<double> dispersion(means.front().estimate().value.size(), 1);
  for (std::size_t j = 0; j < dispersion.size(); ++j) {
    double observed = 0;
    double possible = 0;
    for (const ClusteredMean& mean : means) {
      const double error = mean.estimate().error.at(j);
      if (std::isnan(error)) continue;
      const double share = std::clamp(mean.estimate().value[j], 0.0, 1.0);
      const double square_weight = mean.weight() * mean.weight();
      observed += square_weight * error * error;
      possible += square_weight * mean.concentration() * share * (1 - share);
    }
    if (possible > observed) dispersion[j] = observed / possible;
  }
  return dispersion;
}

Estimate share_of(const ClusteredMean& mean, std::span<const double> dispersion) {
  Estimate share = mean.estimate();
  if (dispersion.size() != share.value.size()) throw Error("each topic needs a dispersion");
  share.value = as_shares(share.value);
  for (std::size_t j = 0; j < share.value.size(); ++j) {
    const double unscaled = std::clamp(mean.estimate().value[j], 0.0, 1.0);
    const double one_event = dispersion[j] * mean.concentration();
    if (std::min(unscaled, 1 - unscaled) < kEnoughEvents * one_event) {
      share.variance_slope[j] = one_event * (1 - (2 * unscaled));
    }
    share.shift[j] = share.value[j] - unscaled;
  }
  return share;
}

Estimate difference_of(const ClusteredMean& mean, const ClusteredMean& base,
                       std::span<const double> dispersion) {
  const Estimate share = share_of(mean, dispersion);
  const Estimate base_share = share_of(base, dispersion);
  // A change in the difference falls mostly on the less certain share.
  const double part = mean.concentration() / (mean.concentration() + base.concentration());
  Estimate difference = mean.minus(base);
  for (std::size_t j = 0; j < difference.value.size(); ++j) {
    difference.value[j] = share.value[j] - base_share.value[j];
    difference.variance_slope[j] =
        (part * share.variance_slope[j]) - ((1 - part) * base_share.variance_slope[j]);
    difference.shift[j] = share.shift[j] - base_share.shift[j];
  }
  return difference;
}

Effects compare_cells(const UnbiasedShares& shares, const Observations& observed,
                      std::span<const std::optional<std::size_t>> references,
                      std::span<const std::size_t> topics, double confidence) {
  const std::size_t cells = observed.cells.size();
  check_topics_and_confidence(topics, shares.shares.columns(), confidence);
  check_references(cells, references);
  std::vector<ClusteredMean> means;
  means.reserve(cells);
  for (const ObservedCell& cell : observed.cells) means.push_back(mean_of(shares, cell));
  const std::vector<double> dispersion = dispersion_of(means);

  Effects result;
  result.rows.resize(topics.size() * cells);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const Estimate share = share_of(means[cell], dispersion);
    result.cells.push_back({.documents = observed.cells[cell].documents,
                            .clusters = means[cell].clusters(),
                            .freedom = share.freedom,
                            .only_dropped = std::isnan(sum_of(share.value))});
    const Estimate::Intervals of_share = share.interval(confidence, 0, 1);
    for (std::size_t i = 0; i < topics.size(); ++i) {
      Effect& row = result.rows[(i * cells) + cell];
      row.share = share.value[topics[i]];
      row.low = of_share.low[topics[i]];
      row.high = of_share.high[topics[i]];
    }

    const std::optional<std::size_t> reference = references[cell];
    if (!reference) continue;
    const Estimate difference = difference_of(means[cell], means[*reference], dispersion);
    const Estimate::Intervals of_difference = difference.interval(confidence, -1, 1);
    const std::vector<double> p_values = difference.p_values();
    for (std::size_t i = 0; i < topics.size(); ++i) {
      Effect& row = result.rows[(i * cells) + cell];
      row.difference = difference.value[topics[i]];
      row.difference_low = of_difference.low[topics[i]];
      row.difference_high = of_difference.high[topics[i]];
      row.p = p_values[topics[i]];
    }
  }
  set_q_values(result.rows);
  return result;
}

std::vector<double> overall_shares(const UnbiasedShares& shares,
                                   std::span<const std::size_t> sources, Weight weight) {
  if (sources.size() != shares.tokens.size()) throw Error("there must be a source for each row");
  std::vector<Entry> entries;
  for (std::size_t row = 0; row < sources.size(); ++row) {
    if (shares.tokens[row] > 0) {
      entries.push_back({.row = row, .source = sources[row], .cluster = sources[row]});
    }
  }
  const std::vector<double> weights = entry_weights(shares, entries, weight);
  std::vector<double> totals(shares.shares.columns());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto row = shares.shares.row(entries[i].row);
    for (std::size_t j = 0; j < row.size(); ++j) totals[j] += weights[i] * row[j];
  }
  if (sum_of(totals) <= 0) return std::vector<double>(totals.size());
  return as_shares(totals);
}

}  // namespace killick
