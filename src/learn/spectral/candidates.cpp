#include "learn/spectral/candidates.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace killick {

std::vector<std::size_t> anchor_candidates(const WordTotals& totals, std::size_t at_least,
                                           const Plan& plan, const Tuning& tuning) {
  double in_proportion = totals.documents / tuning.candidate_one_document_in;
  if (plan.clear_gap) {
    const double rarest = totals.documents / tuning.candidate_one_document_in_with_gap;
    in_proportion = std::min(in_proportion, std::max(rarest, 2 * tuning.candidate_min_documents));
  }
  const double enough = std::max(tuning.candidate_min_documents,
                                 std::min(in_proportion, tuning.candidate_enough_documents));
  const auto& documents = totals.document_frequencies;
  std::vector<std::size_t> words(documents.size());
  std::iota(words.begin(), words.end(), 0);
  std::erase_if(words, [&](std::size_t w) { return documents[w] == 0; });
  std::ranges::sort(words, {}, [&](std::size_t w) { return std::pair(-documents[w], w); });
  const auto frequent = static_cast<std::size_t>(
      std::ranges::count_if(documents, [&](double count) { return count >= enough; }));
  words.resize(std::min(words.size(), std::max(frequent, at_least)));
  return words;
}

std::vector<double> centre_of(const Matrix& points, const WordTotals& totals) {
  const double all_tokens = totals.all_tokens();
  std::vector<double> centre(points.columns());
  for (std::size_t w = 0; w < points.rows(); ++w) {
    const double share = totals.tokens[w] / all_tokens;
    for (std::size_t j = 0; j < centre.size(); ++j) centre[j] += share * points(w, j);
  }
  return centre;
}

Matrix shrunk_points(const Matrix& points, const std::vector<std::size_t>& candidates,
                     const WordTotals& totals, const Plan& plan, const Tuning& tuning,
                     Workers& workers) {
  constexpr std::size_t kGrain = 1024;
  const double all_tokens = totals.all_tokens();
  const std::vector<double> centre = centre_of(points, totals);
  const double cell_tokens = all_tokens / static_cast<double>(points.rows() * points.columns());
  Matrix shrunk(candidates.size(), points.columns());
  const auto shrink = [&](std::size_t i) {
    const std::size_t w = candidates[i];
    double squared_distance = 1e-9;
    for (std::size_t j = 0; j < centre.size(); ++j) {
      squared_distance += std::pow(points(w, j) - centre[j], 2);
    }
    const double variance_from_words =
        std::pow(plan.noise_ratio / 2, 2) * cell_tokens / totals.tokens[w];
    const double variance_from_documents = 1 / (totals.document_frequencies[w] * squared_distance);
    double shrinkage =
        tuning.shrinkage_standard_errors * std::sqrt(variance_from_words + variance_from_documents);
    if (plan.prefers_broad_anchors) {
      shrinkage += tuning.broad_anchor_documents / totals.document_frequencies[w];
    }
    for (std::size_t j = 0; j < centre.size(); ++j) {
      shrunk(i, j) = static_cast<float>(centre[j] + ((points(w, j) - centre[j]) / (1 + shrinkage)));
    }
  };
  workers.for_ranges(candidates.size(), kGrain,
                     [&](std::size_t begin, std::size_t end, std::size_t) {
                       for (std::size_t i = begin; i < end; ++i) shrink(i);
                     });
  return shrunk;
}

}  // namespace killick
