#include "learn/refine/company.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "kernels/dense.h"

namespace killick {

double mean_length(const WordTotals& totals) {
  return std::max(totals.all_tokens(), 1.0) / std::max(totals.documents, 1.0);
}

double frequency_of(std::size_t word, const WordTotals& totals, double all_tokens) {
  return (totals.tokens[word] + kLeastTokens) / std::max(all_tokens, 1.0);
}

Company company_of(const Seeds& themes, PassRunner& corpus, FoldSet folds,
                   const WordTotals& totals) {
  const std::size_t words = totals.tokens.size();
  CooccurrenceRequest request;
  request.folds = folds;
  request.vectors = Matrix(words, themes.size());
  for (std::size_t t = 0; t < themes.size(); ++t) {
    for (const auto seed : themes[t]) request.vectors(seed, t) = 1;
  }
  // A word's sum is at most twice its tokens.
  for (const double tokens : totals.tokens) {
    request.units.push_back(static_cast<float>(0x1p29 / std::max(tokens, 1.0)));
  }
  CooccurrenceResult result;
  corpus.run(request, result);

  Company company{.counts = Matrix(words, themes.size()), .tokens = {}};
  for (std::size_t w = 0; w < words; ++w) {
    for (std::size_t t = 0; t < themes.size(); ++t) {
      const double pairs =
          static_cast<std::int32_t>(result.product(w, t)) / double{request.units[w]};
      const double with_itself = request.vectors(w, t) * totals.self_pairs[w];
      company.counts(w, t) = static_cast<float>(std::max(0.0, pairs - with_itself));
    }
  }
  const std::vector<double> sums = column_sums(company.counts);
  const double length = mean_length(totals);
  for (const auto& seeds : themes) {
    company.tokens.push_back(length * sum_over(seeds, totals.document_frequencies));
  }
  for (std::size_t w = 0; w < words; ++w) {
    for (std::size_t t = 0; t < themes.size(); ++t) {
      if (sums[t] > 0) company.counts(w, t) *= static_cast<float>(company.tokens[t] / sums[t]);
    }
  }
  return company;
}

bool leave_subjects_out(const Seeds& themes, PassRunner& corpus, const WordTotals& totals,
                        const Tuning& tuning) {
  const Company company = company_of(themes, corpus, kAllFolds, totals);
  const double in_company = std::reduce(company.tokens.begin(), company.tokens.end());
  const double all_tokens = totals.all_tokens();
  std::vector<bool> is_seed(totals.tokens.size());
  for (const auto& seeds : themes) {
    for (const auto seed : seeds) is_seed[seed] = true;
  }
  double judged = 0;
  double left_out = 0;
  for (std::size_t w = 0; w < is_seed.size(); ++w) {
    const double frequency = frequency_of(w, totals, all_tokens);
    if (in_company * frequency < tuning.min_expected_in_company) continue;
    bool held = is_seed[w];
    for (std::size_t t = 0; t < themes.size(); ++t) {
      if (company.counts(w, t) > tuning.min_company_lift * company.tokens[t] * frequency) {
        held = true;
      }
    }
    judged += frequency;
    if (!held) left_out += frequency;
  }
  return left_out > tuning.max_share_left_out * judged;
}

}  // namespace killick
