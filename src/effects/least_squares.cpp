#include "effects/least_squares.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "infer/cholesky.h"
#include "kernels/dense.h"

namespace killick {
namespace {

// A column with less of its squared length left is taken for a combination of the earlier ones.
constexpr double kLeastPivot = 1e-10;
// A contrast whose cosine with a null vector is smaller owes that to rounding.
constexpr double kRoundingOfCosine = 1e-5;
constexpr std::size_t kCasesBetweenPolls = 4096;

Case case_of(const Design& design, std::size_t entry) {
  const std::size_t start = design.starts[entry];
  const std::size_t size = design.starts[entry + 1] - start;
  return {.columns = std::span(design.columns).subspan(start, size),
          .values = std::span(design.values).subspan(start, size),
          .shares = {}};
}

bool comes_before(const Case& a, const Case& b) {
  if (!std::ranges::equal(a.columns, b.columns)) {
    return std::ranges::lexicographical_compare(a.columns, b.columns);
  }
  return std::ranges::lexicographical_compare(a.values, b.values);
}

}  // namespace

double Case::dot(std::span<const double> vector) const {
  double sum = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) sum += values[i] * vector[columns[i]];
  return sum;
}

void Case::add_to(std::span<double> sums, double factor) const {
  for (std::size_t i = 0; i < columns.size(); ++i) sums[columns[i]] += factor * values[i];
}

Table<double> sandwich(const Table<double>& a, const Table<double>& b, Workers& workers) {
  return product(view(product(view(a), b, workers)), a.transposed(), workers);
}

LeastSquares::LeastSquares(const Table<double>& shares, const Observations& observed,
                           const Design& design, Workers& workers)
    : means(design.width()), root(design.width(), design.width()) {
  find_cases(shares, observed, design);
  const std::size_t width = design.width();
  Table<double> gram(width, width);
  Table<double> square_gram(width, width);
  Table<double> moments(width, shares.columns());
  for (std::size_t c = 0; c < cases_.size(); ++c) {
    if (c % kCasesBetweenPolls == 0) workers.poll();
    const Case& own = cases_[c];
    weight += own.weight;
    own.add_to(means, own.weight);
    for (std::size_t i = 0; i < own.columns.size(); ++i) {
      const double weighted = own.weight * own.values[i];
      own.add_to(gram.row(own.columns[i]), weighted);
      own.add_to(square_gram.row(own.columns[i]), own.weight * weighted);
      const auto sums = moments.row(own.columns[i]);
      for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += weighted * own.shares[j];
    }
  }
  for (double& mean : means) mean /= weight;

  Cholesky cholesky;
  cholesky.factor(gram, kLeastPivot, [&] { workers.poll(); });
  for (std::size_t i = 0; i < width; ++i) std::ranges::copy(cholesky.row(i), root.data(i));
  inverse = cholesky.inverse(workers);
  spread = sandwich(root, square_gram, workers);
  covariance = sandwich(root.transposed(), spread, workers);
  coefficients = product(view(inverse), moments, workers);

  const Table<double> spanned = product(view(gram), inverse, workers);
  for (std::size_t i = 0; i < width; ++i) {
    lengths_.push_back(gram(i, i) > 0 ? std::sqrt(gram(i, i)) : 1);
    if (root(i, i) > 0) continue;
    null_vectors_.emplace_back(spanned.row(i).begin(), spanned.row(i).end()).at(i) -= 1;
  }
}

// The order of the cases does not depend on that of the entries, so neither does any sum.
void LeastSquares::find_cases(const Table<double>& shares, const Observations& observed,
                              const Design& design) {
  struct Place {
    std::size_t cluster;
    std::size_t cell;
    std::size_t observation;
    std::size_t entry;

    [[nodiscard]] auto key() const { return std::tie(cluster, cell, observation); }
  };
  std::vector<Place> places;
  places.reserve(observed.members.size());
  for (const Member& member : observed.members) {
    places.push_back(
        {.cluster = observed.cells[member.cell].observations[member.observation].cluster,
         .cell = member.cell,
         .observation = member.observation,
         .entry = places.size()});
  }
  const auto precedes = [&](const Place& a, const Place& b) {
    if (a.key() != b.key()) return a.key() < b.key();
    return comes_before(case_of(design, a.entry), case_of(design, b.entry));
  };
  std::ranges::sort(places, precedes);

  cases_.reserve(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Place& place = places[i];
    if (i == 0 || place.cluster != places[i - 1].cluster) cluster_starts_.push_back(cases_.size());
    if (i == 0 || precedes(places[i - 1], place)) {
      cases_.push_back(case_of(design, place.entry));
      cases_.back().shares =
          shares.row(observed.cells[place.cell].observations[place.observation].row);
    }
    cases_.back().weight += observed.members[place.entry].weight;
  }
  cluster_starts_.push_back(cases_.size());
}

std::span<const Case> LeastSquares::cluster(std::size_t number) const {
  return std::span(cases_).subspan(cluster_starts_[number],
                                   cluster_starts_[number + 1] - cluster_starts_[number]);
}

// The angles are those between columns of length 1, so that no column's unit matters.
bool LeastSquares::determines(std::span<const double> contrast) const {
  return std::ranges::all_of(null_vectors_, [&](const std::vector<double>& null) {
    double overlap = 0;
    double of_contrast = 0;
    double of_null = 0;
    for (std::size_t i = 0; i < null.size(); ++i) {
      overlap += contrast[i] * null[i];
      of_contrast += std::pow(contrast[i] / lengths_[i], 2);
      of_null += std::pow(null[i] * lengths_[i], 2);
    }
    return std::abs(overlap) <= kRoundingOfCosine * std::sqrt(of_contrast * of_null);
  });
}

}  // namespace killick
