#include "learn/spectral/subspace.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "kernels/dense.h"
#include "learn/spectral/cooccurrence.h"
#include "learn/spectral/eigenvalue_counts.h"
#include "learn/spectral/power_step.h"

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

EigenOptions eigen_options(const FitOptions& options, std::size_t dimensions) {
  const Tuning& tuning = options.tuning;
  const double loosening =
      std::clamp(static_cast<double>(dimensions) / tuning.eigen_loosening_topics, 1.0,
                 tuning.max_eigen_loosening);
  const bool will_spread = dimensions < options.topics;
  return {
      .tolerance = will_spread ? tuning.spread_eigen_tolerance : tuning.eigen_tolerance * loosening,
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
        diagonal_(scaling_.size()),
        dimensions_(options.topics) {}

  Embedding find(std::optional<Eigenpairs> near) {
    if (near && near->values.size() == dimensions_) {
      pairs_ = std::move(*near);
      diagonal_ = low_rank_diagonal(pairs_);
      pairs_ = solve_again(diagonal_, applied(pairs_.vectors, diagonal_));
    } else {
      solve_first();
    }
    const bool tolerates_repeats = plan().tolerates_repeats;
    if (positive_values(pairs_) > 0) try_observed_diagonal(tolerates_repeats);
    if (positive_values(pairs_) > 0 && lacks_topics() && totals_.fractions > 0) {
      change_diagonal(scaled_diagonal(scaling_, totals_.self_pairs));
    }
    const bool settled = impute_diagonal();
    const bool is_whole = dimensions_ == options_.topics;
    if (!is_whole && options_.topics > most_rank())
      throw TooManyTopics(options_.topics, most_rank());
    Subspace subspace{.spectrum = spectrum_of(pairs_),
                      .diagonal = low_rank_diagonal(pairs_),
                      .converged = pairs_.converged && settled,
                      .tolerated_repeats = tolerates_repeats};
    std::optional<Eigenpairs> kept;
    if (is_whole && suits_power_steps(subspace.diagonal)) kept = pairs_;
    return {
        .points = word_points(std::move(pairs_.vectors), pairs_.values, totals_.tokens, scaling_),
        .subspace = std::move(subspace),
        .topics = options_.topics,
        .pairs = std::move(kept)};
  }

 private:
  [[nodiscard]] SymmetricOperator operator_with(const std::vector<double>& diagonal) const {
    return [this, &diagonal](const Matrix& in, Matrix& out) { apply_(in, diagonal, out); };
  }

  [[nodiscard]] Matrix applied(const Matrix& vectors, const std::vector<double>& diagonal) const {
    Matrix out(vectors.rows(), vectors.columns());
    apply_(vectors, diagonal, out);
    return out;
  }

  Eigenpairs solve(const std::vector<double>& diagonal) {
    const std::size_t words = diagonal.size();
    return largest_eigenpairs(operator_with(diagonal), words, std::min(dimensions_, words),
                              eigen_options(options_, dimensions_), workers_);
  }

  [[nodiscard]] std::size_t most_rank() const {
    const auto words = std::ranges::count_if(totals_.tokens, [](double x) { return x > 0; });
    return std::min(static_cast<std::size_t>(words), static_cast<std::size_t>(totals_.documents));
  }

  // Also settles the number of dimensions.
  void solve_first() {
    const std::size_t topics = options_.topics;
    if (options_.refine && topics > std::min(tuning_.max_topics_in_full, kMostSolvedTopics)) {
      // Each narrow theme costs a dimension.
      dimensions_ = std::min(tuning_.spread_dimensions + options_.themes.size(), topics);
    }
    pairs_ = solve(diagonal_);
    if (dimensions_ == topics || lacks_topics()) return;
    if (topics > std::min(most_rank(), kMostSolvedTopics)) return;

    const EigenvalueCounts counts(operator_with(diagonal_), pairs_.vectors, tuning_.counting_steps,
                                  workers_);
    const std::size_t needed =
        dimensions_past_last_gap([&](double level) { return counts.above(level); },
                                 pairs_.values.back(), topics, most_rank(), tuning_);
    if (needed <= dimensions_) return;
    dimensions_ = needed;
    pairs_ = {};
    pairs_ = solve(diagonal_);
  }

  // A bound on the size of the eigenvalues that are left out: the noise, and the diagonal's error.
  [[nodiscard]] double rest_with(const std::vector<double>& diagonal) const {
    const auto imputed = low_rank_diagonal(pairs_);
    double error = 0;
    for (std::size_t w = 0; w < diagonal.size(); ++w) {
      error = std::max(error, std::abs(diagonal[w] - imputed[w]));
    }
    return std::max(pairs_.next_value, Eigenpairs::kLeastNoise) + error;
  }

  [[nodiscard]] bool suits_power_steps(const std::vector<double>& diagonal) const {
    return totals_.all_tokens() >= tuning_.large_corpus_tokens && pairs_.converged &&
           !lacks_topics() &&
           rest_with(diagonal) < tuning_.max_power_step_ratio * pairs_.values.back();
  }

  // `product` is the new operator times the present vectors.
  Eigenpairs solve_again(const std::vector<double>& diagonal, Matrix product) {
    constexpr int kMostSteps = 4;  // More would cost as much as a fresh solve.
    const double rest = rest_with(diagonal);
    const double allowed = tuning_.eigen_tolerance * pairs_.next_value;
    auto pairs = power_step(pairs_, std::move(product), rest, allowed, workers_);
    for (int step = 1; step < kMostSteps && pairs && !pairs->converged; ++step) {
      pairs = power_step(*pairs, applied(pairs->vectors, diagonal), rest, allowed, workers_);
    }
    if (pairs && pairs->converged) return std::move(*pairs);
    pairs.reset();
    return solve(diagonal);
  }

  Eigenpairs pairs_with(const std::vector<double>& diagonal) {
    // A zero diagonal lowers the next eigenvalue, which power steps could not correct.
    const bool was_zero = std::ranges::all_of(diagonal_, [](double x) { return x == 0; });
    if (was_zero || !suits_power_steps(diagonal)) return solve(diagonal);
    Matrix product = pairs_.vectors;
    for (std::size_t w = 0; w < diagonal.size(); ++w) {
      for (std::size_t j = 0; j < dimensions_; ++j) {
        product(w, j) *= static_cast<float>(pairs_.values[j] + diagonal[w] - diagonal_[w]);
      }
    }
    return solve_again(diagonal, std::move(product));
  }

  void change_diagonal(std::vector<double> diagonal) {
    pairs_ = pairs_with(diagonal);
    diagonal_ = std::move(diagonal);
  }

  [[nodiscard]] Plan plan() const { return plan_for(spectrum_of(pairs_), options_); }
  [[nodiscard]] bool lacks_topics() const { return positive_values(pairs_) < dimensions_; }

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
    Eigenpairs trial = pairs_with(observed);
    if (repeats_over_explained(trial, observed, tuning_) < tuning_.max_repeats) {
      pairs_ = std::move(trial);
      diagonal_ = observed;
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
      change_diagonal(std::move(imputed));
    }
  }

  const ScaledCooccurrence& apply_;
  const WordTotals& totals_;
  const FitOptions& options_;
  const Tuning& tuning_;
  Workers& workers_;
  std::vector<double> scaling_;
  std::vector<double> diagonal_;  // That the pairs were found with.
  std::size_t dimensions_;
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

Embedding Embedding::leading(std::size_t fewer_topics) const {
  const std::size_t dimensions = std::min(fewer_topics, points.columns());
  Embedding fewer{.points = corner(points, points.rows(), dimensions),
                  .subspace = subspace,
                  .topics = fewer_topics,
                  .pairs = std::nullopt};
  Spectrum& spectrum = fewer.subspace.spectrum;
  if (dimensions < points.columns()) spectrum.next_eigenvalue = spectrum.eigenvalues[dimensions];
  spectrum.eigenvalues.resize(dimensions);
  return fewer;
}

Embedding find_subspace(const ScaledCooccurrence& apply, const WordTotals& totals,
                        const FitOptions& options, Workers& workers,
                        std::optional<Eigenpairs> near) {
  return SubspaceFinder(apply, totals, options, workers).find(std::move(near));
}

}  // namespace killick
