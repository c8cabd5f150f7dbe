#include "learn/refine/one_round.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "kernels/dense.h"
#include "learn/topics_from_counts.h"

namespace killick {

Matrix after_one_round(const Matrix& memberships, const std::vector<float>& prior, double smoothing,
                       PassRunner& corpus, const FoldTotals& totals, FoldSet folds,
                       Workers& workers) {
  const auto documents = [&](std::size_t f) {
    return has_fold(folds, f) ? totals.documents(f) : -1;
  };
  std::size_t fold = 0;
  for (std::size_t f = 1; f < kFolds; ++f) {
    if (documents(f) > documents(fold)) fold = f;
  }
  const std::vector<double> tokens = totals.of(folds).tokens;
  ExpectationRequest request;
  request.folds = only_fold(fold);
  request.topics = topics_from_counts(scale_rows(memberships, tokens, workers), smoothing, workers);
  request.prior = prior;
  request.units = expectation_units(totals.all().tokens);
  ExpectationResult result;
  corpus.run(request, result);

  Matrix after = std::move(request.topics);
  for (std::size_t w = 0; w < after.rows(); ++w) {
    const auto row = after.row(w);
    const double scale = tokens[w] > 0 ? 1 / (request.units[w] * tokens[w]) : 0;
    std::ranges::transform(result.counts.row(w), row.begin(), [&](std::uint32_t sum) {
      return static_cast<float>(static_cast<std::int32_t>(sum) * scale);
    });
    // The tokens of the other folds, and any that the pass left unplaced, stay as they were.
    const float unchanged = std::max(1 - std::reduce(row.begin(), row.end()), 0.0F);
    for (std::size_t j = 0; j < row.size(); ++j) row[j] += unchanged * memberships(w, j);
  }
  return after;
}

}  // namespace killick
