#include "learn/subspace.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "learn/cooccurrence.h"

namespace killick {
namespace {

constexpr int kMostImputations = 40;
// The bias that may remain, as a share of the noise.
constexpr double kBiasAllowed = 0.1;

std::vector<double> low_rank_diagonal(const Eigenpairs& pairs) {
  std::vector<double> diagonal(pairs.vectors.rows());
  for (std::size_t w = 0; w < diagonal.size(); ++w) {
    const auto row = pairs.vectors.row(w);
    for (std::size_t j = 0; j < row.size(); ++j) diagonal[w] += pairs.values[j] * row[j] * row[j];
  }
  return diagonal;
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
                          : "; no two different words share a document")) {}

Embedding find_subspace(const ScaledCooccurrence& apply, const std::vector<double>& tokens,
                        std::size_t topics, const EigenOptions& options, Workers& workers) {
  std::vector<double> diagonal(tokens.size());
  for (int round = 0;; ++round) {
    Eigenpairs pairs =
        largest_eigenpairs([&](const Matrix& in, Matrix& out) { apply(in, diagonal, out); },
                           tokens.size(), std::min(topics, tokens.size()), options, workers);
    const auto positive = static_cast<std::size_t>(std::ranges::count_if(
        pairs.values, [](double value) { return value > Eigenpairs::kResolution; }));
    if (positive < topics) throw TooManyTopics(topics, positive);

    Subspace found{.eigenvalues = pairs.values,
                   .next_eigenvalue = pairs.next_value,
                   .diagonal = low_rank_diagonal(pairs),
                   .converged = pairs.converged};
    const double noise = std::max(pairs.next_value, Eigenpairs::kResolution / 10);
    if (!found.has_clear_gap() || round == kMostImputations ||
        effect_of_change(pairs, diagonal, found.diagonal) <= kBiasAllowed * noise) {
      return {word_points(std::move(pairs.vectors), pairs.values, tokens), std::move(found)};
    }
    diagonal = std::move(found.diagonal);
  }
}

}  // namespace killick
