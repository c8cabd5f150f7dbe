#include "killick/clustered_mean.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "effects/student.h"
#include "killick/error.h"

namespace killick {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

double square(double x) { return x * x; }

/// Sets a_c for the members of one cluster among several. `all_squares` is ‖u‖².
void adjust_weights(std::span<const Observation> members, double all_squares,
                    std::vector<double>& adjusted) {
  const auto size = static_cast<double>(members.size());
  double total = 0;
  double squares = 0;
  for (const Observation& member : members) {
    total += member.weight;
    squares += square(member.weight);
  }
  const double mean = total / size;
  double spread = 0;
  for (const Observation& member : members) spread += square(member.weight - mean);

  const double corner = 1 - (2 * total) + (size * all_squares);
  const double root_determinant = std::sqrt(square(1 - total) + (size * (all_squares - squares)));
  const double divisor = root_determinant * std::sqrt(1 + corner + (2 * root_determinant));
  const double level = (((1 + root_determinant) * mean) + spread) / divisor;
  const double slope = (total + corner + root_determinant) / divisor;
  for (std::size_t i = 0; i < members.size(); ++i) {
    adjusted[i] = level + (slope * (members[i].weight - mean));
  }
}

/// Within a cluster they keep their order, so that sums do not depend on how a library sorts.
std::vector<Observation> by_cluster(std::span<const Observation> observations) {
  std::vector<std::pair<std::size_t, std::size_t>> order(observations.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = {observations[i].cluster, i};
  std::ranges::sort(order);
  std::vector<Observation> sorted;
  sorted.reserve(order.size());
  for (const auto& [cluster, place] : order) sorted.push_back(observations[place]);
  return sorted;
}

}  // namespace

void check_topics_and_confidence(std::span<const std::size_t> topics, std::size_t columns,
                                 double confidence) {
  if (std::isnan(confidence) || confidence <= 0 || confidence >= 1) {
    throw invalid_option("confidence", "between 0 and 1");
  }
  if (std::ranges::any_of(topics, [&](std::size_t topic) { return topic >= columns; })) {
    throw Error("each topic must be a column of the shares");
  }
}

Estimate Estimate::zeros(std::size_t topics) {
  const std::vector<double> zeros(topics);
  return {.value = zeros, .error = zeros, .freedom = 0, .variance_slope = zeros, .shift = zeros};
}

Estimate::Intervals Estimate::interval(double confidence, double least, double most) const {
  Intervals result{.low = std::vector(value.size(), kNan), .high = std::vector(value.size(), kNan)};
  if (std::isnan(freedom)) return result;
  const double t = student_critical_value(1 - confidence, freedom);
  const double z = normal_critical_value(1 - confidence);
  for (std::size_t j = 0; j < value.size(); ++j) {
    if (std::isnan(error[j])) continue;
    const double margin = t * error[j];
    // The roots of Δ² = z² (variance + κΔ), which lean to the side where the variance grows.
    const double lean = square(z) * variance_slope[j] / 2;
    const double reach = std::hypot(lean, z * error[j]);
    const double low = value[j] - std::max(shift[j], 0.0) - std::max(margin, reach - lean);
    const double high = value[j] - std::min(shift[j], 0.0) + std::max(margin, reach + lean);
    result.low[j] = std::max(low, least);
    result.high[j] = std::min(high, most);
  }
  return result;
}

std::vector<double> Estimate::p_values() const {
  std::vector<double> result(value.size(), kNan);
  for (std::size_t j = 0; j < value.size(); ++j) {
    if (std::isnan(error[j])) continue;
    const double unshifted = value[j] - shift[j];
    const double nearest =
        std::clamp(0.0, std::min(value[j], unshifted), std::max(value[j], unshifted));
    const double own_error = std::max(error[j], rounding);
    const double error_at_zero =
        std::sqrt(square(own_error) + std::max(-variance_slope[j] * nearest, 0.0));
    result[j] = std::max(student_tails(nearest / own_error, freedom),
                         normal_tails(nearest / error_at_zero));
  }
  return result;
}

/// Σ P_cd P'_cd, over the clusters that are added.
class ClusteredMean::CovarianceProduct {
 public:
  /// One cluster, as each of the two means has it.
  void add(const Cluster& first, const Cluster& second) {
    const double ss = first.s * second.s;
    const double sr = first.s * second.r;
    const double rs = first.r * second.s;
    const double rr = first.r * second.r;
    const double with_earlier = (ss * rr_) + (sr * rs_) + (rs * sr_) + (rr * ss_);
    total_ += (first.diagonal * second.diagonal) + (2 * with_earlier);
    ss_ += ss;
    sr_ += sr;
    rs_ += rs;
    rr_ += rr;
  }

  [[nodiscard]] double total() const { return total_; }

 private:
  double total_ = 0;
  double ss_ = 0;
  double sr_ = 0;
  double rs_ = 0;
  double rr_ = 0;
};

ClusteredMean::ClusteredMean(const Table<double>& values, std::span<const Observation> observations)
    : estimate_(Estimate::zeros(values.columns())) {
  if (observations.empty()) throw Error("a mean needs at least one observation");
  for (const Observation& observation : observations) {
    if (observation.row >= values.rows()) throw Error("an observation has no row of values");
    weight_ += observation.weight;
  }
  std::vector<Observation> sorted = by_cluster(observations);

  std::vector<std::size_t> ends;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    Observation& own = sorted[i];
    own.weight /= weight_;
    trace_ += square(own.weight);
    const auto row = values.row(own.row);
    for (std::size_t j = 0; j < row.size(); ++j) estimate_.value[j] += own.weight * row[j];
    if (i + 1 == sorted.size() || sorted[i + 1].cluster != own.cluster) ends.push_back(i + 1);
  }

  clusters_.reserve(ends.size());
  influence_.resize(ends.size() * values.columns());
  CovarianceProduct product;
  std::vector<double> adjusted;
  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    const auto members = std::span(sorted).subspan(begin, end - begin);
    adjusted.assign(members.size(), kNan);
    if (ends.size() > 1) adjust_weights(members, trace_, adjusted);
    add_cluster(values, members, adjusted);
    product.add(clusters_.back(), clusters_.back());
    begin = end;
  }
  square_norm_ = product.total();
  estimate_.freedom = square(trace_) / square_norm_;
  set_errors();
}

void ClusteredMean::add_cluster(const Table<double>& values, std::span<const Observation> members,
                                std::span<const double> adjusted) {
  const std::size_t k = values.columns();
  const auto influence = std::span(influence_).subspan(clusters_.size() * k, k);
  Cluster cluster{.number = members.front().cluster};
  double total = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const double weight = members[i].weight;
    total += weight;
    cluster.diagonal += square(weight);
    cluster.s += adjusted[i];
    cluster.r += adjusted[i] * weight;
    const auto row = values.row(members[i].row);
    for (std::size_t j = 0; j < k; ++j) influence[j] += adjusted[i] * (row[j] - estimate_.value[j]);
  }
  cluster.r -= trace_ * cluster.s / 2;
  concentration_ += square(total);
  clusters_.push_back(cluster);
}

void ClusteredMean::set_errors() {
  std::vector<double>& errors = estimate_.error;
  const std::size_t k = errors.size();
  std::ranges::fill(errors, 0.0);
  for (std::size_t c = 0; c < clusters_.size(); ++c) {
    for (std::size_t j = 0; j < k; ++j) errors[j] += square(influence_[(c * k) + j]);
  }
  for (double& error : errors) error = std::sqrt(error);
}

void ClusteredMean::divide_by_sum(double least_sum) {
  std::vector<double>& means = estimate_.value;
  const std::size_t k = means.size();
  double sum = std::accumulate(means.begin(), means.end(), 0.0);
  if (sum < least_sum) sum = kNan;
  for (double& mean : means) mean /= sum;
  for (std::size_t c = 0; c < clusters_.size(); ++c) {
    const auto influence = std::span(influence_).subspan(c * k, k);
    const double on_sum = std::accumulate(influence.begin(), influence.end(), 0.0);
    for (std::size_t j = 0; j < k; ++j) influence[j] = (influence[j] - (means[j] * on_sum)) / sum;
  }
  set_errors();
}

Estimate ClusteredMean::minus(const ClusteredMean& other) const {
  const std::size_t k = estimate_.value.size();
  if (other.estimate_.value.size() != k) throw Error("the two means must have the same topics");
  std::vector<double> covariances(k);
  CovarianceProduct overlap;
  // A search, so that a small group costs little against a large reference.
  auto match = other.clusters_.begin();
  for (std::size_t mine = 0; mine < clusters_.size(); ++mine) {
    const std::size_t number = clusters_[mine].number;
    if (match->number < number) {
      match = std::ranges::lower_bound(match, other.clusters_.end(), number, {}, &Cluster::number);
      if (match == other.clusters_.end()) break;
    }
    if (match->number != number) continue;
    const auto theirs = static_cast<std::size_t>(match - other.clusters_.begin());
    overlap.add(clusters_[mine], *match);
    for (std::size_t j = 0; j < k; ++j) {
      covariances[j] += influence_[(mine * k) + j] * other.influence_[(theirs * k) + j];
    }
  }

  Estimate result = Estimate::zeros(k);
  for (std::size_t j = 0; j < k; ++j) {
    const double variance =
        square(estimate_.error[j]) + square(other.estimate_.error[j]) - (2 * covariances[j]);
    result.value[j] = estimate_.value[j] - other.estimate_.value[j];
    result.error[j] = variance < 0 ? 0 : std::sqrt(variance);
  }
  result.freedom =
      square(trace_ + other.trace_) / (square_norm_ + other.square_norm_ + (2 * overlap.total()));
  return result;
}

}  // namespace killick
