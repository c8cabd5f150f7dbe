#include "killick/regression.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <string>

#include "effects/clustered_contrast.h"
#include "effects/dropped_topics.h"
#include "effects/false_discoveries.h"
#include "kernels/sums.h"
#include "killick/error.h"

namespace killick {
namespace {

using Purpose = Contrast::Purpose;
using Support = ContrastEstimate::Support;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
// If the residuals show less of a contrast's variance, its interval would be too narrow.
constexpr double kLeastVisible = 0.95;
// Each contrast's freedom takes time in proportion to the cube of the columns. This is a minute or
// two of it, and allows 200 contrasts of the widest design.
constexpr double kMostWork = 2e11;
// Up to this many columns each thread takes a contrast. Beyond, they share one contrast's products.
constexpr std::size_t kMostColumnsForOneThread = 400;

void check_design(const Design& design, std::size_t entries, std::span<const Contrast> contrasts) {
  const std::size_t width = design.width();
  if (width > Design::kMaxColumns ||
      static_cast<double>(contrasts.size()) * std::pow(width, 3) > kMostWork) {
    throw Error(ErrorCode::kInvalidInput,
                "this needs " + std::to_string(contrasts.size()) + " estimates from " +
                    std::to_string(width) +
                    " columns, which is over the limit; each level of a category is a column, so "
                    "join some levels or leave a term out");
  }
  const auto has_width = [&](const Contrast& one) { return one.weights.size() == width; };
  const bool is_sound =
      width > 0 && entries > 0 && design.starts.size() == entries + 1 &&
      std::ranges::is_sorted(design.starts) && design.starts.back() == design.values.size() &&
      design.columns.size() == design.values.size() &&
      std::ranges::all_of(design.columns, [&](std::size_t column) { return column < width; }) &&
      std::ranges::all_of(contrasts, has_width);
  if (!is_sound) throw Error("the design, its entries and the contrasts do not fit together");
  constexpr double kLargestValue = 1e50;  // Fourth powers of it must be finite.
  if (!std::ranges::all_of(design.values, [](double x) { return std::abs(x) < kLargestValue; })) {
    throw Error(ErrorCode::kInvalidInput, "a term's values must be finite, and smaller than 1e50");
  }
}

// Empty if no topic was dropped.
std::optional<Table<double>> shares_of_what_is_left(const Table<double>& shares,
                                                    const Observations& observed) {
  std::vector<double> overall(shares.columns());
  double weight = 0;
  bool any_dropped = false;
  for (const ObservedCell& cell : observed.cells) {
    for (const Observation& observation : cell.observations) {
      add_scaled(shares.row(observation.row), observation.weight, overall);
      weight += observation.weight;
      any_dropped = any_dropped || has_dropped_topics(shares.row(observation.row));
    }
  }
  if (!any_dropped) return std::nullopt;
  const double kept = std::reduce(overall.begin(), overall.end()) / weight;
  if (kept < kLeastKept) throw Error("dropped topics leave no text to share out");
  Table<double> left(shares.rows(), shares.columns());
  for (std::size_t i = 0; i < left.rows(); ++i) {
    const double own = std::reduce(shares.row(i).begin(), shares.row(i).end());
    add_scaled(shares.row(i), 1 / kept, left.row(i));
    add_scaled(overall, (1 - (own / kept)) / (kept * weight), left.row(i));
  }
  return left;
}

ContrastEstimate unknown(std::size_t topics, Support support) {
  const std::vector<double> nothing(topics, kNan);
  return {.support = support,
          .freedom = kNan,
          .value = nothing,
          .error = nothing,
          .low = nothing,
          .high = nothing,
          .p = nothing,
          .q = nothing};
}

// The interval then holds for the share both before and after the move, and so keeps a width.
void move_into_range(Estimate& shares) {
  for (std::size_t j = 0; j < shares.value.size(); ++j) {
    const double moved = std::clamp(shares.value[j], 0.0, 1.0);
    shares.shift[j] = moved - shares.value[j];
    shares.value[j] = moved;
  }
}

class Regression {
 public:
  Regression(const Table<double>& shares, const Observations& observed, const Design& design,
             std::span<const std::size_t> topics, double confidence, Workers& workers)
      : design_(design),
        topics_(topics),
        confidence_(confidence),
        fit_(shares, observed, design, workers),
        estimator_(fit_, workers) {}

  [[nodiscard]] ContrastEstimate estimate(const Contrast& contrast, Workers& workers) const {
    const bool is_share = contrast.purpose == Purpose::kShare;
    const std::vector<bool> averaged = is_share ? design_.averaged : std::vector<bool>();
    std::vector<double> weights = contrast.weights;
    for (std::size_t column = 0; column < averaged.size(); ++column) {
      if (averaged[column]) weights[column] = fit_.means[column];
    }
    if (!fit_.determines(weights)) return unknown(topics_.size(), Support::kCollinear);

    auto [found, visible] = estimator_.estimate(weights, averaged, workers);
    // What a share's residuals cannot show is in the spread of the averaged columns.
    const bool is_sound = fit_.clusters() > 1 && (is_share || visible >= kLeastVisible);
    if (is_share) move_into_range(found);
    ContrastEstimate result =
        unknown(topics_.size(), is_sound ? Support::kSound : Support::kOneCluster);
    result.value = chosen(found.value);
    if (!is_sound) return result;

    result.freedom = found.freedom;
    result.error = chosen(found.error);
    const Estimate::Intervals interval =
        is_share ? found.interval(confidence_, 0, 1) : found.interval(confidence_);
    result.low = chosen(interval.low);
    result.high = chosen(interval.high);
    if (contrast.purpose == Purpose::kTest) result.p = chosen(found.p_values());
    return result;
  }

 private:
  [[nodiscard]] std::vector<double> chosen(const std::vector<double>& of_every_topic) const {
    std::vector<double> figures;
    figures.reserve(topics_.size());
    for (const std::size_t topic : topics_) figures.push_back(of_every_topic[topic]);
    return figures;
  }

  const Design& design_;
  std::span<const std::size_t> topics_;
  double confidence_;
  LeastSquares fit_;
  ContrastEstimator estimator_;
};

void set_q_values(std::vector<ContrastEstimate>& estimates) {
  std::vector<double> p_values;
  for (const ContrastEstimate& one : estimates) {
    p_values.insert(p_values.end(), one.p.begin(), one.p.end());
  }
  const std::vector<double> adjusted = q_values(p_values);
  auto next = adjusted.begin();
  for (ContrastEstimate& one : estimates) {
    for (double& q : one.q) q = *next++;
  }
}

}  // namespace

std::vector<ContrastEstimate> regress(const Table<double>& shares, const Observations& observed,
                                      const Design& design, std::span<const Contrast> contrasts,
                                      std::span<const std::size_t> topics, double confidence,
                                      Workers& workers) {
  check_topics_and_confidence(topics, shares.columns(), confidence);
  check_design(design, observed.members.size(), contrasts);
  workers.report("regressing", 0);
  const auto left = shares_of_what_is_left(shares, observed);
  const Regression regression(left ? *left : shares, observed, design, topics, confidence, workers);

  std::vector<ContrastEstimate> estimates(contrasts.size());
  const auto report = [&](std::size_t done) {
    workers.report("regressing", static_cast<double>(done) / static_cast<double>(contrasts.size()));
  };
  if (design.width() > kMostColumnsForOneThread) {
    for (std::size_t i = 0; i < contrasts.size(); ++i) {
      report(i);
      estimates[i] = regression.estimate(contrasts[i], workers);
    }
  } else {
    workers.for_each(contrasts.size(), [&](std::size_t i, std::size_t worker) {
      if (worker == 0) report(i);
      Workers alone(1);
      estimates[i] = regression.estimate(contrasts[i], alone);
    });
  }
  set_q_values(estimates);
  return estimates;
}

}  // namespace killick
