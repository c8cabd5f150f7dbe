#include "learn/refine/ceilings.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/dense.h"
#include "learn/refine/company.h"

namespace killick {

Ceilings::Ceilings(PassRunner& corpus, FoldSet folds, const WordTotals& totals, const Start& start,
                   const Tuning& tuning) {
  for (std::size_t j = 0; j < start.seeds.size(); ++j) {
    if (start.seeds[j].empty()) {
      free_.push_back(j);
    } else {
      seeded_.push_back(j);
      seed_tokens_.push_back(sum_over(start.seeds[j], totals.tokens));
      seeds_.push_back(start.seeds[j]);
    }
  }
  if (seeded_.empty()) return;

  Company company = company_of(seeds_, corpus, folds, totals);
  ceilings_ = std::move(company.counts);
  head_starts_ = Matrix(ceilings_.rows(), ceilings_.columns());
  const double all_tokens = totals.all_tokens();
  const double length = mean_length(totals);
  const double smoothing = tuning.company_smoothing_documents * length;
  const double dilution = tuning.max_dilution * length / (length + tuning.page_tokens);
  for (std::size_t w = 0; w < ceilings_.rows(); ++w) {
    const double frequency = frequency_of(w, totals, all_tokens);
    for (std::size_t t = 0; t < seeded_.size(); ++t) {
      const double count = ceilings_(w, t);
      const double beyond_chance = std::max(0.0, count - (company.tokens[t] * frequency));
      const double surely_beyond =
          beyond_chance - (tuning.head_start_standard_errors * std::sqrt(count));
      head_starts_(w, t) = static_cast<float>(
          std::clamp(surely_beyond / (totals.tokens[w] + 1), 0.0, tuning.max_head_start));
      double allowed = count + (smoothing * frequency) + (dilution * beyond_chance);
      if (start.plan.loose_ceilings) {
        allowed = tuning.loose_ceiling_factor * (allowed + tuning.loose_ceiling_tokens);
      }
      ceilings_(w, t) = static_cast<float>(allowed / (company.tokens[t] + smoothing));
    }
  }
  for (std::size_t t = 0; t < seeded_.size(); ++t) {
    for (const auto seed : seeds_[t]) {
      ceilings_(seed, t) = 1;
      std::ranges::fill(head_starts_.row(seed), 0.0F);
    }
  }
  if (start.earlier) allow_earlier_words(start.earlier->counts);
}

Matrix Ceilings::with_head_starts(Matrix memberships) const {
  for (std::size_t w = 0; w < head_starts_.rows(); ++w) {
    for (std::size_t t = 0; t < seeded_.size(); ++t) {
      for (float& part : memberships.row(w)) part *= 1 - head_starts_(w, t);
      memberships(w, seeded_[t]) += head_starts_(w, t);
    }
  }
  return memberships;
}

// Each theme keeps the words that it has. The new company adds to those by its part of the seeds'
// tokens.
void Ceilings::allow_earlier_words(const Matrix& counts) {
  const std::vector<double> tokens = column_sums(counts);
  for (std::size_t t = 0; t < seeded_.size(); ++t) {
    const std::size_t j = seeded_[t];
    const double added = seed_tokens_[t] + kLeastTokens;
    double earlier = 0;
    for (const auto seed : seeds_[t]) earlier += counts(seed, j);
    const double part = added / (added + earlier);
    for (std::size_t w = 0; w < ceilings_.rows(); ++w) {
      const double had = counts(w, j) / std::max(tokens[j], kLeastTokens);
      ceilings_(w, t) = static_cast<float>(had + (part * ceilings_(w, t)));
    }
    for (const auto seed : seeds_[t]) ceilings_(seed, t) = 1;
  }
}

void Ceilings::lower(Matrix& topics) const {
  for (std::size_t w = 0; w < ceilings_.rows(); ++w) {
    for (std::size_t t = 0; t < seeded_.size(); ++t) {
      float& probability = topics(w, seeded_[t]);
      probability = std::min(probability, ceilings_(w, t));
    }
  }
}

void Ceilings::move_excess(Matrix& counts) const {
  if (seeded_.empty() || free_.empty()) return;
  const std::vector<double> tokens = column_sums(counts);
  const double all_tokens = std::reduce(tokens.begin(), tokens.end());
  for (std::size_t w = 0; w < counts.rows(); ++w) {
    double excess = 0;
    for (std::size_t t = 0; t < seeded_.size(); ++t) {
      float& count = counts(w, seeded_[t]);
      const float kept = std::min(count, static_cast<float>(ceilings_(w, t) * tokens[seeded_[t]]));
      excess += count - kept;
      count = kept;
    }
    // One token, shared by the topics' sizes, places a word that no free topic has.
    const auto claim = [&](std::size_t j) { return counts(w, j) + ((tokens[j] + 1) / all_tokens); };
    double claims = 0;
    for (const auto j : free_) claims += claim(j);
    for (const auto j : free_) counts(w, j) += static_cast<float>(excess * claim(j) / claims);
  }
}

}  // namespace killick
