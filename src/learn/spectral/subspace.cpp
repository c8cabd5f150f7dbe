#include "learn/spectral/subspace.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "learn/spectral/cooccurrence.h"

namespace killick {
namespace {

constexpr int kMostImputations = 40;
// The bias that may remain, as a share of the noise.
constexpr double kBiasAllowed = 0.1;
// Limits on the observed diagonal over the imputed one: to be worth a trial, and to pass it. A
// trial can lower the ratio by much only where a few eigenvalues stand clear of the rest.
constexpr double kPlainlyBursty = 2;
constexpr double kPlainlyBurstyWithGap = 5;
constexpr double kMostRepeats = 1.3;

std::size_t positive_values(const Eigenpairs& pairs) {
  return std::ranges::count_if(pairs.values, [](double x) { return x > Eigenpairs::kResolution; });
}

// Σ_j weights[j] U_wj² for each word, over the positive eigenvalues.
std::vector<double> weighted_squares(const Eigenpairs& pairs, const std::vector<double>& weights) {
  const std::size_t positive = positive_values(pairs);
  std::vector<double> sums(pairs.vectors.rows());
  for (std::size_t w = 0; w < sums.size(); ++w) {
    const auto row = pairs.vectors.row(w);
    for (std::size_t j = 0; j < positive; ++j) sums[w] += weights[j] * row[j] * row[j];
  }
  return sums;
}

std::vector<double> low_rank_diagonal(const Eigenpairs& pairs) {
  return weighted_squares(pairs, pairs.values);
}

std::vector<double> scaled_diagonal(const WordTotals& totals, const std::vector<double>& pairs) {
  auto diagonal = word_scaling(totals.tokens);
  for (std::size_t w = 0; w < diagonal.size(); ++w) diagonal[w] *= diagonal[w] * pairs[w];
  return diagonal;
}

// The observed diagonal over the imputed one. Only words of low leverage count, since any fit can
// match the others.
double repeats_over_explained(const Eigenpairs& pairs, const std::vector<double>& observed) {
  constexpr double kLowLeverage = 0.1;
  const auto leverage = weighted_squares(pairs, std::vector<double>(pairs.values.size(), 1));
  auto sorted = leverage;
  const auto median = sorted.begin() + (std::ssize(sorted) / 2);
  std::ranges::nth_element(sorted, median);
  const auto imputed = low_rank_diagonal(pairs);
  double repeats = 0;
  double explained = 0;
  for (std::size_t w = 0; w < observed.size(); ++w) {
    if (leverage[w] > std::max(kLowLeverage, *median)) continue;
    repeats += observed[w];
    explained += imputed[w];
  }
  return explained > 0 ? repeats / explained : INFINITY;
}

// The root mean square of (after − before) u over the eigenvectors u.
double effect_of_change(const Eigenpairs& pairs, const std::vector<double>& before,
                        const std::vector<double>& after) {
  double squares = 0;
  for (std::size_t w = 0; w < before.size(); ++w) {
    const auto row = pairs.vectors.row(w);
    const double change = after[w] - before[w];
    squares += change * change * std::inner_product(row.begin(), row.end(), row.begin(), 0.0);
  }
  return std::sqrt(squares / static_cast<double>(pairs.values.size()));
}

Matrix word_points(Matrix vectors, const std::vector<double>& values,
                   const std::vector<double>& tokens) {
  const auto scaling = word_scaling(tokens);
  const double all_tokens = std::accumulate(tokens.begin(), tokens.end(), 0.0);
  std::vector<double> axis(values.size());
  std::ranges::transform(values, axis.begin(), [&](double v) { return std::sqrt(v * all_tokens); });
  for (std::size_t w = 0; w < tokens.size(); ++w) {
    const double scale = tokens[w] > 0 ? 1 / (scaling[w] * tokens[w]) : 0;
    for (std::size_t j = 0; j < axis.size(); ++j)
      vectors(w, j) *= static_cast<float>(axis[j] * scale);
  }
  return vectors;
}

}  // namespace

TooManyTopics::TooManyTopics(std::size_t wanted, std::size_t possible)
    : Error("these documents can give at most " + std::to_string(possible) +
            (possible == 1 ? " topic" : " topics") + ", not " + std::to_string(wanted) +
            (possible > 0 ? "; ask for fewer or add documents"
                          : "; no two different words share a document")),
      most(possible) {}

Embedding Embedding::leading(std::size_t dimensions) const {
  Embedding fewer{.points = Matrix(points.rows(), dimensions), .subspace = subspace};
  for (std::size_t w = 0; w < points.rows(); ++w) {
    std::copy_n(points.data(w), dimensions, fewer.points.data(w));
  }
  if (dimensions < points.columns())
    fewer.subspace.next_eigenvalue = subspace.eigenvalues[dimensions];
  fewer.subspace.eigenvalues.resize(dimensions);
  return fewer;
}

Embedding find_subspace(const ScaledCooccurrence& apply, const WordTotals& totals,
                        std::size_t topics, const EigenOptions& options, Workers& workers) {
  const std::size_t words = totals.tokens.size();
  std::vector<double> diagonal(words);
  const auto solve = [&] {
    return largest_eigenpairs([&](const Matrix& in, Matrix& out) { apply(in, diagonal, out); },
                              words, std::min(topics, words), options, workers);
  };
  const auto is_needed = [&](const Eigenpairs& pairs, const std::vector<double>& better) {
    const double noise = std::max(pairs.next_value, Eigenpairs::kResolution / 10);
    return effect_of_change(pairs, diagonal, better) > kBiasAllowed * noise;
  };

  Eigenpairs pairs = solve();
  const auto observed = scaled_diagonal(totals, totals.repeats);
  const bool lacking = positive_values(pairs) < topics;
  const bool has_gap = pairs.next_value < Subspace::kClearGap * pairs.values.back();
  const double bursty = has_gap ? kPlainlyBurstyWithGap : kPlainlyBursty;
  if (positive_values(pairs) > 0 &&
      (lacking ||
       (is_needed(pairs, observed) && repeats_over_explained(pairs, observed) < bursty))) {
    diagonal = observed;
    if (Eigenpairs other = solve(); repeats_over_explained(other, observed) < kMostRepeats) {
      pairs = std::move(other);
    } else {
      diagonal.assign(words, 0);
    }
  }
  if (positive_values(pairs) > 0 && positive_values(pairs) < topics && totals.fractions > 0) {
    diagonal = scaled_diagonal(totals, totals.self_pairs);
    pairs = solve();
  }
  for (int round = 0;; ++round) {
    if (positive_values(pairs) < topics) throw TooManyTopics(topics, positive_values(pairs));
    Subspace found{.eigenvalues = pairs.values,
                   .next_eigenvalue = pairs.next_value,
                   .diagonal = low_rank_diagonal(pairs),
                   .converged = pairs.converged && round < kMostImputations};
    if (!found.has_clear_gap() || round == kMostImputations || !is_needed(pairs, found.diagonal)) {
      return {.points = word_points(std::move(pairs.vectors), pairs.values, totals.tokens),
              .subspace = std::move(found)};
    }
    diagonal = std::move(found.diagonal);
    pairs = solve();
  }
}

}  // namespace killick
