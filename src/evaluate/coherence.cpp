#include "evaluate/coherence.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "killick/error.h"
#include "killick/table.h"

namespace killick {
namespace {

// For each top word, a bit for each document of a block.
using Presence = Table<std::uint64_t>;

// 512 bytes of bits for each word, so that one topic's words stay in the cache.
constexpr std::size_t kMostDocuments = 4096;

Presence presence_in(const Counts& some, std::size_t begin,
                     const std::vector<std::uint32_t>& row_of, std::size_t rows) {
  const std::size_t size = std::min(kMostDocuments, some.documents() - begin);
  Presence presence(rows, (size + 63) / 64);
  for (std::size_t d = 0; d < size; ++d) {
    for (const auto word : some.words(begin + d)) {
      presence(row_of[word], d / 64) |= std::uint64_t{1} << (d % 64);
    }
  }
  return presence;
}

double npmi(double a, double b, double both, double documents) {
  if (both == 0) return -1;
  if (both == documents) return 0;  // Words that are everywhere say nothing about each other.
  return std::log(both * documents / (a * b)) / std::log(documents / both);
}

// Adds to entry (i, j ≤ i) the documents that hold both words.
void add_joint_frequencies(const Presence& presence, const std::vector<std::size_t>& rows,
                           Table<double>& joint_frequencies) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto own = presence.row(rows[i]);
    for (std::size_t j = 0; j <= i; ++j) {
      joint_frequencies(i, j) += std::transform_reduce(
          own.begin(), own.end(), presence.data(rows[j]), 0, std::plus{},
          [](std::uint64_t a, std::uint64_t b) { return std::popcount(a & b); });
    }
  }
}

}  // namespace

Coherence coherence_of(const std::vector<std::vector<std::size_t>>& top, const StoredCounts& counts,
                       Workers& workers) {
  constexpr std::size_t kMaxPairs = 100'000'000;
  // Row 0 takes all the other words.
  std::vector<std::uint32_t> row_of(counts.vocabulary_size());
  std::uint32_t distinct = 0;
  std::size_t listed = 0;
  auto rows = top;
  std::vector<Table<double>> joint_frequencies;
  for (auto& words : rows) {
    for (auto& word : words) {
      if (row_of[word] == 0) row_of[word] = ++distinct;
      word = row_of[word];
    }
    listed += words.size();
    if (listed * words.size() > kMaxPairs)
      throw Error("coherence is limited to 100 million pairs of words; ask for fewer top words");
    joint_frequencies.emplace_back(words.size(), words.size());
  }

  constexpr std::size_t kBlocksAtOnce = 16;
  for (std::size_t first = 0; first < counts.blocks(); first += kBlocksAtOnce) {
    const Counts some = counts.read(first, std::min(first + kBlocksAtOnce, counts.blocks()));
    for (std::size_t begin = 0; begin < some.documents(); begin += kMostDocuments) {
      const Presence presence = presence_in(some, begin, row_of, distinct + 1);
      workers.for_each(rows.size(), [&](std::size_t topic, std::size_t) {
        add_joint_frequencies(presence, rows[topic], joint_frequencies[topic]);
      });
    }
  }

  Coherence result;
  result.diversity = distinct / static_cast<double>(listed);
  for (std::size_t topic = 0; topic < top.size(); ++topic) {
    const Table<double>& joint = joint_frequencies[topic];
    const auto pairs = static_cast<double>(joint.rows() * (joint.rows() - 1)) / 2;
    double& mean = result.by_topic.emplace_back();
    for (std::size_t i = 0; i < joint.rows(); ++i) {
      if (joint(i, i) == 0) result.absent_words.push_back(top[topic][i]);
      for (std::size_t j = 0; j < i; ++j) {
        mean +=
            npmi(joint(i, i), joint(j, j), joint(i, j), static_cast<double>(counts.documents())) /
            pairs;
      }
    }
  }
  auto& absent = result.absent_words;
  std::ranges::sort(absent);
  absent.erase(std::ranges::unique(absent).begin(), absent.end());
  return result;
}

}  // namespace killick
