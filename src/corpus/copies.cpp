#include "corpus/copies.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/random.h"

namespace killick {
namespace {

// x! over (x / e)^x, by Gosper's form of Stirling's formula.
double log_stirling_factor(double x) {
  return std::log(std::numbers::pi * ((2 * x) + (1.0 / 3))) / 2;
}

bool chance_explains(const Counts& counts, std::size_t row, std::size_t repeats,
                     const std::vector<std::size_t>& documents_of_word) {
  double log_chance = log_stirling_factor(counts.length(row));
  for (const float count : counts.counts(row)) log_chance -= log_stirling_factor(count);
  std::size_t rarest = counts.documents();
  for (const auto word : counts.words(row)) rarest = std::min(rarest, documents_of_word[word]);
  const double expected = 2 * std::exp(log_chance) * static_cast<double>(rarest);
  return static_cast<double>(repeats) <= (3 * expected) + (3 * std::sqrt(expected));
}

}  // namespace

std::vector<KeyedDocument> without_copies(const Counts& counts, Workers& workers) {
  std::vector<KeyedDocument> documents(counts.documents());
  workers.for_ranges(documents.size(), 1024, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t row = begin; row < end; ++row) {
      documents[row] = {.key = counts.fingerprint(row), .row = row};
    }
  });
  std::ranges::sort(documents, {}, &KeyedDocument::key);
  std::vector<std::size_t> documents_of_word(counts.vocabulary_size());
  for (std::size_t row = 0; row < counts.documents(); ++row) {
    for (const auto word : counts.words(row)) ++documents_of_word[word];
  }

  std::vector<KeyedDocument> kept;
  kept.reserve(documents.size());
  for (std::size_t first = 0, size = 0; first < documents.size(); first += size) {
    const auto [fingerprint, row] = documents[first];
    size = 1;
    while (first + size < documents.size() && documents[first + size].key == fingerprint) ++size;
    const bool all = size == 1 || chance_explains(counts, row, size - 1, documents_of_word);
    for (std::size_t repeat = 0; repeat < (all ? size : 1); ++repeat) {
      kept.push_back({.key = mix(fingerprint + repeat), .row = documents[first + repeat].row});
    }
  }
  return kept;
}

}  // namespace killick
