#include "killick/examples.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "killick/error.h"
#include "killick/near_copies.h"

namespace killick {
namespace {

// The documents that are looked at for each example, since many may be copies.
constexpr std::size_t kTried = 200;
// Two titles that have two of their three words in common are past this.
constexpr double kMostCosine = 0.65;
// Variety is not worth an example that scores less than this part of the best.
constexpr double kLeastForVariety = 0.75;

double cosine(const Counts& counts, std::size_t first, std::size_t second) {
  const auto words = counts.words(second);
  const auto own = counts.counts(first);
  const auto other = counts.counts(second);
  double product = 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const auto found = std::ranges::lower_bound(words, counts.words(first)[i]);
    if (found == words.end() || *found != counts.words(first)[i]) continue;
    product += static_cast<double>(own[i]) * other[found - words.begin()];
  }
  return product / std::sqrt(std::inner_product(own.begin(), own.end(), own.begin(), 0.0) *
                             std::inner_product(other.begin(), other.end(), other.begin(), 0.0));
}

struct Ranked {
  double score;
  std::uint64_t fingerprint;
  std::size_t row;
};

// The best distinct documents, in an order that does not depend on that of the rows.
std::vector<Ranked> ranked_rows(const Counts& counts, std::span<const double> shares,
                                double least_share, std::size_t most) {
  std::vector<Ranked> ranked;
  std::vector<double> lengths;
  for (std::size_t row = 0; row < shares.size(); ++row) {
    if (shares[row] <= least_share || counts.words(row).empty()) continue;
    lengths.push_back(counts.length(row));
    ranked.push_back({.score = lengths.back(), .fingerprint = counts.fingerprint(row), .row = row});
  }
  if (ranked.empty()) return ranked;
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, median);
  for (Ranked& one : ranked) one.score = shares[one.row] * one.score / (one.score + (*median / 2));
  std::ranges::sort(ranked, {}, [](const Ranked& one) {
    return std::tuple(-one.score, one.fingerprint, one.row);
  });
  ranked.erase(std::ranges::unique(ranked, {}, &Ranked::fingerprint).begin(), ranked.end());
  ranked.resize(std::min(ranked.size(), kTried * most));
  return ranked;
}

}  // namespace

std::vector<std::size_t> best_examples(const Counts& counts, std::span<const double> shares,
                                       double least_share, std::size_t most) {
  if (shares.size() != counts.documents()) throw Error("each document needs one share");
  const std::vector<Ranked> ranked = ranked_rows(counts, shares, least_share, most);
  std::vector<std::size_t> rows;
  for (const bool must_vary : {true, false}) {
    for (const Ranked& one : ranked) {
      if (rows.size() == most) return rows;
      if (must_vary && one.score < kLeastForVariety * ranked.front().score) break;
      const auto is_like = [&](std::size_t earlier) {
        return earlier == one.row || are_near_copies(counts, one.row, counts, earlier) ||
               (must_vary && cosine(counts, one.row, earlier) > kMostCosine);
      };
      if (std::ranges::none_of(rows, is_like)) rows.push_back(one.row);
    }
  }
  return rows;
}

}  // namespace killick
