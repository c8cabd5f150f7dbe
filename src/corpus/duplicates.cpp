#include "corpus/duplicates.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/in_order.h"

namespace killick {
namespace {

// Repeats are duplicates only well beyond what chance gives, because wrongly dropping documents
// biases the topics. The multiple leaves room for the roughness of the bound, and the standard
// errors for the luck of a Poisson count.
constexpr double kMultipleOfChance = 3;
constexpr double kStandardErrors = 3;

// x! over (x / e)^x, by Gosper's form of Stirling's formula.
double log_stirling_factor(double x) {
  return std::log(std::numbers::pi * ((2 * x) + (1.0 / 3))) / 2;
}

// Calls take(counts, fingerprints, first row) for each block in order.
template <class Take>
void with_fingerprints(const StoredCounts& stored, Workers& workers, Take take) {
  const auto make = [&](std::size_t block, std::size_t) {
    std::pair<Counts, std::vector<std::uint64_t>> made{stored.read(block), {}};
    for (std::size_t d = 0; d < made.first.documents(); ++d) {
      made.second.push_back(made.first.fingerprint(d));
    }
    return made;
  };
  in_order(workers, stored.blocks(), make, [&](std::size_t block, const auto& made) {
    take(made.first, made.second, stored.first_row(block));
  });
}

}  // namespace

void CorpusSummary::add(const Counts& counts) {
  documents += counts.documents();
  for (std::size_t row = 0; row < counts.documents(); ++row) {
    const auto values = counts.counts(row);
    const double length = std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{},
                                                [](double count) { return count; });
    const std::uint8_t long_enough = length >= 2 ? 1 : 0;
    tokens += length;
    most_entries = std::max(most_entries, values.size());
    for (const auto word : counts.words(row)) ++document_frequencies[word];
    for (const auto word : counts.words(row)) used[word] |= long_enough;
  }
}

std::size_t CorpusSummary::times_counted(const Counts& counts, std::size_t row,
                                         std::size_t alike) const {
  if (alike == 1) return 1;
  double log_chance = log_stirling_factor(counts.length(row));
  for (const float count : counts.counts(row)) log_chance -= log_stirling_factor(count);
  std::uint64_t rarest = documents;
  for (const auto word : counts.words(row)) rarest = std::min(rarest, document_frequencies[word]);
  const double expected = 2 * std::exp(log_chance) * static_cast<double>(rarest);
  const double by_chance = (kMultipleOfChance * expected) + (kStandardErrors * std::sqrt(expected));
  if (static_cast<double>(alike - 1) <= by_chance) return alike;
  return 1;
}

Duplicates::Duplicates(const StoredCounts& counts, std::size_t memory, Workers& workers)
    : counts_(counts), summary_(counts.vocabulary_size()) {
  constexpr std::size_t kLeastMemory = 1U << 16U;
  using Placed = std::pair<std::uint64_t, std::size_t>;
  // Each reading of the corpus sorts as large a part of the fingerprints as the memory holds.
  const std::size_t parts =
      1 + (counts.documents() * sizeof(Placed) / std::max(memory, kLeastMemory));
  std::vector<Placed> placed;
  placed.reserve(counts.documents() / parts * 101 / 100);
  for (std::size_t part = 0; part < parts; ++part) {
    placed.clear();
    with_fingerprints(counts, workers,
                      [&](const Counts& some, const auto& prints, std::size_t row) {
                        if (part == 0) summary_.add(some);
                        for (const auto print : prints) {
                          if (print % parts == part) placed.emplace_back(print, row);
                          ++row;
                        }
                      });
    std::ranges::sort(placed);
    for (std::size_t first = 0, end = 0; first < placed.size(); first = end) {
      const auto [print, row] = placed[first];
      while (end < placed.size() && placed[end].first == print) ++end;
      if (end - first == 1) continue;
      repeats_.push_back({.fingerprint = print, .first_row = row, .alike = end - first});
    }
  }
  std::ranges::sort(repeats_, {}, &Repeat::fingerprint);
}

void Duplicates::for_each_distinct(Workers& workers, const Visit& visit) const {
  with_fingerprints(counts_, workers, [&](const Counts& some, const auto& prints, std::size_t row) {
    for (std::size_t d = 0; d < prints.size(); ++d) {
      const auto repeat = std::ranges::lower_bound(repeats_, prints[d], {}, &Repeat::fingerprint);
      if (repeat == repeats_.end() || repeat->fingerprint != prints[d]) {
        visit(some, d, prints[d], 1);
      } else if (repeat->first_row == row + d) {
        visit(some, d, prints[d], summary_.times_counted(some, d, repeat->alike));
      }
    }
  });
}

}  // namespace killick
