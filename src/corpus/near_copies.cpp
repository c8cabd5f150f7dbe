#include "killick/near_copies.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "killick/analyzer.h"

namespace killick {
namespace {

// Titles and short questions often share up to this many words while their subjects differ.
constexpr double kSharedByFormula = 8;
// With this many more, chance is ruled out however small the stock of words is, and so is any
// title.
constexpr double kMostMargin = 8;
// Two thirds of a long document are then shared, which is twice what chance can give.
constexpr double kSharedForEachOther = 2;

using Lanes [[gnu::vector_size(16)]] = std::uint16_t;
using SignedLanes [[gnu::vector_size(16)]] = std::int16_t;
// A key is made of four least hashes, each of 16 bits.
using KeyBits = std::array<std::uint64_t, NearCopyKeys::kKeys>;
constexpr std::size_t kVectors = sizeof(KeyBits) / sizeof(Lanes);
struct Factors {
  Lanes lanes[kVectors];
};

constexpr KeyBits odd_factors(std::uint64_t seed) {
  KeyBits factors{};
  for (std::uint64_t& four : factors) four = mix(seed++) | 0x0001000100010001U;
  return factors;
}

double repeats_in(const Counts& counts, std::size_t row) {
  return std::max(0.0, counts.length(row) - static_cast<double>(counts.words(row).size()));
}

double least_shared(double repeats, double others) {
  return kSharedByFormula + (kSharedForEachOther * others) +
         std::min(repeats + others, kMostMargin);
}

std::size_t shared_words(const Counts& first, std::size_t first_row, const Counts& second,
                         std::size_t second_row) {
  const auto words = first.words(first_row);
  const auto others = second.words(second_row);
  const auto counts = first.counts(first_row);
  const auto other_counts = second.counts(second_row);
  std::size_t shared = 0;
  for (std::size_t i = 0, j = 0; i < words.size() && j < others.size();) {
    const std::uint32_t word = words[i];
    const std::uint32_t other = others[j];
    shared += word == other && counts[i] == other_counts[j] ? 1 : 0;
    i += word <= other ? 1 : 0;
    j += other <= word ? 1 : 0;
  }
  return shared;
}

}  // namespace

bool merges_near_copies(const Analyzer& analyzer) {
  return analyzer.from_text() && analyzer.cleaning.near_copies;
}

bool are_near_copies(const Counts& first, std::size_t first_row, const Counts& second,
                     std::size_t second_row) {
  const auto shared = static_cast<double>(shared_words(first, first_row, second, second_row));
  const auto most =
      static_cast<double>(std::max(first.words(first_row).size(), second.words(second_row).size()));
  if (shared < least_shared(0, most - shared)) return false;
  const double repeats = std::max(repeats_in(first, first_row), repeats_in(second, second_row));
  return shared >= least_shared(repeats, most - shared);
}

std::optional<NearCopyKeys> near_copy_keys(const Counts& counts, std::size_t row) {
  const auto words = counts.words(row);
  const auto values = counts.counts(row);
  const auto size = static_cast<double>(words.size());
  if (size < least_shared(kMostMargin, 0) && size < least_shared(repeats_in(counts, row), 0))
    return {};

  // Each of the 64 hashes is another linear function of one good hash of the word and its count.
  const auto low_factors = std::bit_cast<Factors>(odd_factors(0));
  const auto high_factors = std::bit_cast<Factors>(odd_factors(NearCopyKeys::kKeys));
  SignedLanes least[kVectors];
  for (SignedLanes& lanes : least) lanes = SignedLanes{} + INT16_MAX;
  std::uint64_t content = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint64_t hash =
        mix((std::uint64_t{words[i]} << 32U) | std::bit_cast<std::uint32_t>(values[i]));
    content += hash;
    const Lanes low = Lanes{} + static_cast<std::uint16_t>(hash);
    const Lanes high = Lanes{} + static_cast<std::uint16_t>(hash >> 16U);
#pragma GCC unroll 8
    for (std::size_t v = 0; v < kVectors; ++v) {
      const auto hashes =
          std::bit_cast<SignedLanes>((low * low_factors.lanes[v]) + (high * high_factors.lanes[v]));
      least[v] = hashes < least[v] ? hashes : least[v];
    }
  }
  constexpr std::uint64_t kMostRankedWords = 0x7fff;
  NearCopyKeys found{.keys = std::bit_cast<KeyBits>(least),
                     .rank = (std::min<std::uint64_t>(words.size(), kMostRankedWords) << 48U) |
                             (mix(content) >> 16U)};
  for (std::size_t i = 0; i < found.keys.size(); ++i) found.keys[i] = mix(found.keys[i] + mix(i));
  return found;
}

std::vector<std::size_t> near_copy_families(const Counts& counts) {
  std::vector<std::pair<NearCopyKeys, std::size_t>> keyed;
  for (std::size_t row = 0; row < counts.documents(); ++row) {
    if (const auto found = near_copy_keys(counts, row)) keyed.emplace_back(*found, row);
  }
  std::ranges::sort(keyed, {},
                    [](const auto& one) { return std::pair(one.first.rank, one.second); });

  // These go by places in `keyed`, where the lesser place has the lesser rank.
  std::vector<std::size_t> leaders(keyed.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  std::vector<std::pair<std::uint64_t, std::size_t>> by_key(keyed.size());
  for (std::size_t key = 0; key < NearCopyKeys::kKeys; ++key) {
    for (std::size_t i = 0; i < keyed.size(); ++i) by_key[i] = {keyed[i].first.keys[key], i};
    std::ranges::sort(by_key);
    for (std::size_t i = 0, first = 0; i < by_key.size(); ++i) {
      if (by_key[i].first != by_key[first].first) first = i;
      const std::size_t own = by_key[i].second;
      const std::size_t leader = by_key[first].second;
      if (leader < leaders[own] &&
          are_near_copies(counts, keyed[own].second, counts, keyed[leader].second)) {
        leaders[own] = leader;
      }
    }
  }
  std::vector<std::size_t> families(counts.documents());
  std::iota(families.begin(), families.end(), 0);
  for (std::size_t i = 0; i < keyed.size(); ++i) {
    families[keyed[i].second] = families[keyed[leaders[i]].second];
  }
  return families;
}

}  // namespace killick
