#include "learn/parents/grouping.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "kernels/dense.h"
#include "learn/earlier_model.h"
#include "learn/pairing.h"
#include "learn/parents/ward.h"
#include "learn/subsample.h"
#include "model/columns.h"

namespace killick {
namespace {

constexpr auto kReadableNumbers = std::to_array<std::size_t>({5, 7, 10, 14, 20});

// Adds the cosines between the columns, times the weight.
void add_cosines(const Matrix& features, double weight, Table<double>& sum, Workers& workers) {
  const Table<double> products = inner_products(view(features), view(features), workers);
  for (std::size_t i = 0; i < sum.rows(); ++i) {
    for (std::size_t j = 0; j < sum.columns(); ++j) {
      sum(i, j) += weight * products(i, j) / std::sqrt((products(i, i) * products(j, j)) + 1e-30);
    }
  }
}

Matrix departures_of_roots(Matrix topics, const std::vector<double>& shares) {
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    const auto row = topics.row(w);
    for (float& chance : row) chance = std::sqrt(chance);
    const auto mean =
        static_cast<float>(std::inner_product(row.begin(), row.end(), shares.begin(), 0.0));
    for (float& root : row) root -= mean;
  }
  return topics;
}

// A row for each coarse topic, and a column for each of the model's.
Matrix places_among(Matrix coarse_counts, const Matrix& topics, Workers& workers) {
  std::vector<double> shares = column_sums(coarse_counts);
  const double all = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share = std::max(share / all, 1e-9);
  for (std::size_t w = 0; w < coarse_counts.rows(); ++w) {
    const auto row = coarse_counts.row(w);
    const double tokens = std::reduce(row.begin(), row.end(), 0.0);
    for (std::size_t c = 0; c < row.size(); ++c) {
      const double membership = tokens > 0 ? row[c] / tokens : shares[c];
      row[c] = static_cast<float>((membership - shares[c]) / std::sqrt(shares[c]));
    }
  }
  return inner_products(view(coarse_counts), view(topics), workers).cast<float>();
}

class CoarseFits {
 public:
  CoarseFits(PassRunner& corpus, const FoldTotals& totals, FoldSet folds, FitOptions options,
             std::size_t most_topics, Workers& workers)
      : options_(without_themes(std::move(options), most_topics)),
        subsample_(corpus, totals, folds, options_, workers) {}

  Matrix counts(std::size_t topics, std::size_t most_epochs = SIZE_MAX) {
    FitOptions own = options_;
    own.topics = topics;
    own.max_passes = static_cast<int>(std::min<std::size_t>(own.max_passes, most_epochs));
    return subsample_.fit(own, {}).counts;
  }

 private:
  static FitOptions without_themes(FitOptions options, std::size_t topics) {
    options.topics = topics;
    options.themes.clear();
    return options;
  }

  FitOptions options_;
  Subsample subsample_;
};

std::size_t readable_number(std::size_t topics, CoarseFits& whole, PassRunner& corpus,
                            const FoldTotals& totals, const FitOptions& options, Workers& workers) {
  const std::size_t most = std::min(topics / 2, kReadableNumbers.back());
  if (most <= kReadableNumbers.front()) return std::max<std::size_t>(most, 1);
  CoarseFits half(corpus, totals, kHalves[0], options, most, workers);
  std::pair<double, std::size_t> best{-1, kReadableNumbers.front()};
  for (const std::size_t number : kReadableNumbers) {
    if (number > most) break;
    const Matrix counts = whole.counts(number, options.tuning.coarse_epochs);
    if (counts.columns() < number) break;
    const auto alike = pair_topics(counts, std::vector<std::size_t>(number, 1),
                                   half.counts(number, options.tuning.coarse_epochs),
                                   totals.all().tokens, options.tuning, workers)
                           .similarity;
    const double stability = std::reduce(alike.begin(), alike.end()) / static_cast<double>(number);
    best = std::max(best, {std::min(stability, options.tuning.stable_parents), number});
  }
  return best.second;
}

}  // namespace

void group_topics(Model& model, PassRunner& corpus, const std::vector<std::uint32_t>& columns,
                  const FitOptions& options, Workers& workers) {
  if (options.parents == 0) return;
  const Workers::Stage stage(workers, "grouping topics", 0);
  const std::size_t k = model.topic_count();
  const bool is_chosen = options.parents == FitOptions::kChooseParents;
  const auto widest = [&](std::size_t parents) { return std::min(k, 2 * parents); };
  const FoldTotals totals(corpus);
  CoarseFits coarse(corpus, totals, kAllFolds, options,
                    widest(is_chosen ? kReadableNumbers.back() : options.parents), workers);
  const std::size_t parents =
      is_chosen ? readable_number(k, coarse, corpus, totals, options, workers) : options.parents;

  const Matrix topics = column_range(topics_over(model, columns), 0, k);
  std::vector<double> shares(k);
  std::ranges::transform(model.visible(), shares.begin(), &Topic::share);
  Table<double> likeness(k, k);
  add_cosines(departures_of_roots(topics, shares), options.tuning.weight_of_shared_words, likeness,
              workers);
  const std::set<std::size_t> sizes{std::max<std::size_t>(parents / 2, 1), parents,
                                    std::min(k, parents + (parents / 2)), widest(parents)};
  for (const std::size_t size : sizes) {
    Matrix counts = size > 1 ? coarse.counts(size) : Matrix();
    if (counts.columns() < 2) continue;
    add_cosines(places_among(std::move(counts), topics, workers),
                1 / static_cast<double>(sizes.size()), likeness, workers);
  }
  const std::vector<std::size_t> groups = ward_groups(likeness, shares, parents, workers);
  const std::int64_t first_id = model.unused_id();
  for (std::size_t p = 0; p < parents; ++p) {
    model.parents.push_back({.id = first_id + static_cast<std::int64_t>(p)});
  }
  for (std::size_t j = 0; j < k; ++j) model.records[j].parent = model.parents[groups[j]].id;
}

}  // namespace killick
