#include "learn/refine/ceilings.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/dense.h"

namespace killick {
namespace {

// M, in documents. Seeds that fewer documents hold say little about any other word.
constexpr double kSmoothingDocuments = 5;

// λ is near zero for a title, which has one subject, and half of its limit for a page.
constexpr double kMostDilution = 2;
constexpr double kTokensOfAPage = 100;

// Where every subject has a topic, nothing draws a theme away. Ceilings then only keep it from the
// words of another, and leave this much room for dilution and for the chance in a small company.
constexpr double kLooseFactor = 2;
constexpr double kLooseTokens = 2;

// A theme starts with the tokens that its company has beyond chance by this much, but with no word
// whole, which no other topic could then win back.
constexpr double kStandardErrors = 2;
constexpr double kMostHeadStart = 0.9;

// Keeps every ceiling above zero, also for a word that these folds lack.
constexpr double kLeastTokens = 0.1;

double mean_length(const WordTotals& totals) {
  return std::max(totals.all_tokens(), 1.0) / std::max(totals.documents, 1.0);
}

double frequency_of(std::size_t word, const WordTotals& totals, double all_tokens) {
  return (totals.tokens[word] + kLeastTokens) / std::max(all_tokens, 1.0);
}

bool has_topic_for_each_subject(const AnchorTopics& start) {
  // Text with many subjects often has a milder gap after its few largest.
  constexpr double kMostNoise = 0.3;
  // Themes that left a subject out would have a spare topic beside them.
  if (std::ranges::none_of(start.seeds, std::ranges::empty)) return true;
  // A gap in the spectrum says so too, unless a narrow theme took a subject's place. An update has
  // no spectrum.
  return !start.subspace.eigenvalues.empty() && start.subspace.noise_ratio() < kMostNoise &&
         std::ranges::count(start.largest_shares, 1.0) == std::ssize(start.largest_shares);
}

struct Company {
  Matrix counts;               // x, as words × themes.
  std::vector<double> tokens;  // X, for each theme.
};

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
  for (const auto& seeds : themes)
    company.tokens.push_back(length * sum_over(seeds, totals.occurrences));
  for (std::size_t w = 0; w < words; ++w) {
    for (std::size_t t = 0; t < themes.size(); ++t) {
      if (sums[t] > 0) company.counts(w, t) *= static_cast<float>(company.tokens[t] / sums[t]);
    }
  }
  return company;
}

}  // namespace

Ceilings::Ceilings(PassRunner& corpus, FoldSet folds, const WordTotals& totals,
                   const AnchorTopics& start) {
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
  const bool loose = has_topic_for_each_subject(start);
  const double smoothing = kSmoothingDocuments * length;
  const double dilution = kMostDilution * length / (length + kTokensOfAPage);
  for (std::size_t w = 0; w < ceilings_.rows(); ++w) {
    const double frequency = frequency_of(w, totals, all_tokens);
    for (std::size_t t = 0; t < seeded_.size(); ++t) {
      const double count = ceilings_(w, t);
      const double beyond_chance = std::max(0.0, count - (company.tokens[t] * frequency));
      const double surely_beyond = beyond_chance - (kStandardErrors * std::sqrt(count));
      head_starts_(w, t) = static_cast<float>(
          std::clamp(surely_beyond / (totals.tokens[w] + 1), 0.0, kMostHeadStart));
      double allowed = count + (smoothing * frequency) + (dilution * beyond_chance);
      if (loose) allowed = kLooseFactor * (allowed + kLooseTokens);
      ceilings_(w, t) = static_cast<float>(allowed / (company.tokens[t] + smoothing));
    }
  }
  for (std::size_t t = 0; t < seeded_.size(); ++t) {
    for (const auto seed : seeds_[t]) {
      ceilings_(seed, t) = 1;
      std::ranges::fill(head_starts_.row(seed), 0.0F);
    }
  }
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

void Ceilings::build_on(const Matrix& counts) {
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

bool leave_subjects_out(const Seeds& themes, PassRunner& corpus, const WordTotals& totals) {
  // If the themes held all of a word, it would be at least as frequent in one of them as in the
  // corpus. Half of that leaves room for chance, in a word that is expected often enough to tell.
  constexpr double kLeastLift = 0.5;
  constexpr double kLeastExpected = 10;
  // Themes that cover a corpus still miss a few words, if some of their seeds are rare.
  constexpr double kMostLeftOut = 0.05;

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
    if (in_company * frequency < kLeastExpected) continue;
    bool held = is_seed[w];
    for (std::size_t t = 0; t < themes.size(); ++t) {
      held = held || company.counts(w, t) > kLeastLift * company.tokens[t] * frequency;
    }
    judged += frequency;
    if (!held) left_out += frequency;
  }
  return left_out > kMostLeftOut * judged;
}

}  // namespace killick
