#include "learn/spectral/subspace.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "learn/spectral/cooccurrence.h"
#include "learn/spectral/eigensolver.h"

namespace killick {
namespace {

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

std::vector<double> scaled_diagonal(const std::vector<double>& scaling,
                                    const std::vector<double>& unscaled) {
  auto diagonal = scaling;
  for (std::size_t w = 0; w < diagonal.size(); ++w) diagonal[w] *= scaling[w] * unscaled[w];
  return diagonal;
}

// The observed diagonal over the imputed one. Only words of low leverage count, since any fit can
// match the others.
double repeats_over_explained(const Eigenpairs& pairs, const std::vector<double>& observed,
                              const Tuning& tuning) {
  const auto leverage = weighted_squares(pairs, std::vector<double>(pairs.values.size(), 1));
  auto sorted = leverage;
  const auto median = sorted.begin() + (std::ssize(sorted) / 2);
  std::ranges::nth_element(sorted, median);
  const auto imputed = low_rank_diagonal(pairs);
  double repeats = 0;
  double explained = 0;
  for (std::size_t w = 0; w < observed.size(); ++w) {
    if (leverage[w] > std::max(tuning.low_leverage, *median)) continue;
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
                   const std::vector<double>& tokens, const std::vector<double>& scaling) {
  const double all_tokens = std::accumulate(tokens.begin(), tokens.end(), 0.0);
  std::vector<double> axis(values.size());
  std::ranges::transform(values, axis.begin(), [&](double v) { return std::sqrt(v * all_tokens); });
  for (std::size_t w = 0; w < tokens.size(); ++w) {
    const double scale = tokens[w] > 0 ? 1 / (scaling[w] * tokens[w]) : 0;
    for (std::size_t j = 0; j < axis.size(); ++j) {
      vectors(w, j) *= static_cast<float>(axis[j] * scale);
    }
  }
  return vectors;
}

Spectrum spectrum_of(const Eigenpairs& pairs) {
  return {.eigenvalues = pairs.values, .next_eigenvalue = pairs.next_value};
}

EigenOptions eigen_options(const FitOptions& options) {
  const Tuning& tuning = options.tuning;
  const double loosening =
      std::clamp(static_cast<double>(options.topics) / tuning.eigen_loosening_topics, 1.0,
                 tuning.max_eigen_loosening);
  return {.tolerance = tuning.eigen_tolerance * loosening,
          .max_restarts = tuning.max_restarts,
          .width = options.folds_per_round};
}

class SubspaceFinder {
 public:
  SubspaceFinder(const ScaledCooccurrence& apply, const WordTotals& totals,
                 const FitOptions& options, Workers& workers)
      : apply_(apply),
        totals_(totals),
        options_(options),
        tuning_(options.tuning),
        workers_(workers),
        scaling_(word_scaling(totals.tokens, tuning_)),
        diagonal_(scaling_.size()) {}

  Embedding find() {
    pairs_ = solve();
    const bool tolerates_repeats = plan().tolerates_repeats;
    if (positive_values(pairs_) > 0) try_observed_diagonal(tolerates_repeats);
    if (positive_values(pairs_) > 0 && lacks_topics() && totals_.fractions > 0) {
      diagonal_ = scaled_diagonal(scaling_, totals_.self_pairs);
      pairs_ = solve();
    }
    const bool settled = impute_diagonal();
    Subspace subspace{.spectrum = spectrum_of(pairs_),
                      .diagonal = low_rank_diagonal(pairs_),
                      .converged = pairs_.converged && settled,
                      .tolerated_repeats = tolerates_repeats};
    return {
        .points = word_points(std::move(pairs_.vectors), pairs_.values, totals_.tokens, scaling_),
        .subspace = std::move(subspace)};
  }

 private:
  Eigenpairs solve() {
    const std::size_t words = diagonal_.size();
    const auto apply = [&](const Matrix& in, Matrix& out) { apply_(in, diagonal_, out); };
    return largest_eigenpairs(apply, words, std::min(options_.topics, words),
                              eigen_options(options_), workers_);
  }

  [[nodiscard]] Plan plan() const { return plan_for(spectrum_of(pairs_), options_); }
  [[nodiscard]] bool lacks_topics() const { return positive_values(pairs_) < options_.topics; }

  [[nodiscard]] bool would_matter(const std::vector<double>& other_diagonal) const {
    const double noise = std::max(pairs_.next_value, Eigenpairs::kLeastNoise);
    return effect_of_change(pairs_, diagonal_, other_diagonal) > tuning_.allowed_bias * noise;
  }

  void try_observed_diagonal(bool tolerates_repeats) {
    const auto observed = scaled_diagonal(scaling_, totals_.repeats);
    if (!lacks_topics()) {
      const double limit =
          tolerates_repeats ? tuning_.max_repeats_to_try_with_gap : tuning_.max_repeats_to_try;
      const bool worth_a_solve =
          would_matter(observed) && repeats_over_explained(pairs_, observed, tuning_) < limit;
      if (!worth_a_solve) return;
    }
    diagonal_ = observed;
    Eigenpairs trial = solve();
    if (repeats_over_explained(trial, observed, tuning_) < tuning_.max_repeats) {
      pairs_ = std::move(trial);
    } else {
      std::ranges::fill(diagonal_, 0.0);
    }
  }

  // Returns false if the solves ran out.
  bool impute_diagonal() {
    for (std::size_t solves = 0;; ++solves) {
      if (lacks_topics()) throw TooManyTopics(options_.topics, positive_values(pairs_));
      if (solves == tuning_.max_imputations) return false;
      if (!plan().imputes_diagonal) return true;
      auto imputed = low_rank_diagonal(pairs_);
      if (!would_matter(imputed)) return true;
      diagonal_ = std::move(imputed);
      pairs_ = solve();
    }
  }

  const ScaledCooccurrence& apply_;
  const WordTotals& totals_;
  const FitOptions& options_;
  const Tuning& tuning_;
  Workers& workers_;
  std::vector<double> scaling_;
  std::vector<double> diagonal_;  // That the pairs were found with.
  Eigenpairs pairs_;
};

}  // namespace

TooManyTopics::TooManyTopics(std::size_t wanted, std::size_t possible)
    : Error(ErrorCode::kInvalidOption,
            "these documents can give at most " + std::to_string(possible) +
                (possible == 1 ? " topic" : " topics") + ", not " + std::to_string(wanted) +
                (possible > 0 ? "; ask for fewer or add documents"
                              : "; no two different words share a document"),
            "topics"),
      most(possible) {}

Embedding Embedding::leading(std::size_t dimensions) const {
  Embedding fewer{.points = Matrix(points.rows(), dimensions), .subspace = subspace};
  for (std::size_t w = 0; w < points.rows(); ++w) {
    std::copy_n(points.data(w), dimensions, fewer.points.data(w));
  }
  Spectrum& spectrum = fewer.subspace.spectrum;
  if (dimensions < points.columns()) spectrum.next_eigenvalue = spectrum.eigenvalues[dimensions];
  spectrum.eigenvalues.resize(dimensions);
  return fewer;
}

Embedding find_subspace(const ScaledCooccurrence& apply, const WordTotals& totals,
                        const FitOptions& options, Workers& workers) {
  return SubspaceFinder(apply, totals, options, workers).find();
}

}  // namespace killick
