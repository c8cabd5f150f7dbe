#include "learn/refine/fold_table.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "base/random.h"
#include "kernels/dispatch.h"

namespace killick {
namespace {

// Each word has a third of its tokens in each of two topics, and the rest all over.
Matrix peaked_shares(std::size_t words, std::size_t k) {
  Matrix shares(words, k);
  for (std::size_t w = 0; w < words; ++w) {
    for (std::size_t j = 0; j < k; ++j) {
      shares(w, j) = static_cast<float>(1 + (mix((w * k) + j) % 100));
    }
    const float sum = std::reduce(shares.row(w).begin(), shares.row(w).end());
    for (float& share : shares.row(w)) share /= 3 * sum;
    shares(w, w) += 1.0F / 3;
    shares(w, k - 1 - w) += 1.0F / 3;
  }
  return shares;
}

TEST(FoldTable, KeepsEachWordsTokensAndItsLargeCounts) {
  const std::vector<float> tokens{1, 0, 0.001F, 2, 5000, 7, 1};
  Workers workers(1);
  for (const std::size_t k : {20, 129, 333, 1000, 2000}) {
    const Matrix shares = peaked_shares(tokens.size(), k);
    FoldTable table(tokens, k);
    const auto topic_tokens = table.assign(shares, tokens, workers);
    const Matrix counts = table.unpacked();
    for (std::size_t w = 0; w < tokens.size(); ++w) {
      // The padding is summed too.
      EXPECT_NEAR(std::reduce(counts.data(w), counts.data(w + 1), 0.0), tokens[w],
                  1e-4 * tokens[w]);
      EXPECT_EQ(counts(w, w), shares(w, w) * tokens[w]);
      EXPECT_EQ(counts(w, k - 1 - w), shares(w, k - 1 - w) * tokens[w]);
    }
    EXPECT_NEAR(std::reduce(topic_tokens.begin(), topic_tokens.end()), 5011, 0.1);
  }
}

TEST(FoldTable, StaysWithinItsStatedSizeHoweverFrequentTheWords) {
  constexpr std::size_t kWords = 100;
  constexpr std::size_t kTopics = 1500;
  for (const float tokens : {1.0F, 100.0F, 1e9F}) {
    const FoldTable table(std::vector<float>(kWords, tokens), kTopics);
    EXPECT_LE(table.rows(0, kWords).starts[kWords] * sizeof(float),
              kWords * FoldTable::most_bytes_per_word(kTopics));
  }
  EXPECT_LE(FoldTable::most_bytes_per_word(kTopics), 1504U);
}

void check_exchange(const kernels::Kernels& level) {
  constexpr std::size_t kTopics = 333;
  constexpr float kUnit = 0x1p24F;
  const std::vector<float> tokens{1, 0, 3, 60, 2};
  const std::size_t words = tokens.size();
  const Matrix shares = peaked_shares(words, kTopics);
  const std::vector<float> units(words, kUnit);
  Matrix ones(1, kTopics);
  std::ranges::fill(ones.row(0), 1.0F);
  const FoldTable table(tokens, kTopics);
  Matrix total(words, kTopics);
  Matrix topics = shares;
  const auto exchange = [&] {
    Table<std::uint32_t> fresh(words, kTopics);
    for (std::size_t w = 0; w < words; ++w) {
      for (std::size_t j = 0; j < kTopics; ++j) {
        fresh(w, j) = static_cast<std::uint32_t>(shares(w, j) * tokens[w] * kUnit);
      }
    }
    Matrix sums(1, kTopics);
    return level.exchange_fold({.fold = table.rows(0, words),
                                .next = table.rows(0, words),
                                .fresh = fresh.data(),
                                .units = units.data(),
                                .prior = ones.data(),
                                .momentum = 0,
                                .total = total.data(),
                                .smoothing = 0.5F,
                                .topic_scales = ones.data(),
                                .topics = topics.data(),
                                .fold_sums = sums.data()});
  };
  EXPECT_NEAR(exchange(), 66, 0.01);
  EXPECT_NEAR(exchange(), 0, 0.01);
  const Matrix counts = table.unpacked();
  for (std::size_t w = 0; w < words; ++w) {
    EXPECT_NEAR(counts(w, w), shares(w, w) * tokens[w], 1e-3);
    for (std::size_t j = 0; j < kTopics && tokens[w] > 0; ++j) {
      ASSERT_NEAR(total(w, j), counts(w, j), 1e-5);
      ASSERT_NEAR(topics(w, j), 0.5, 1e-5);  // The fold owes nothing to itself.
    }
  }
}

TEST(FoldTable, AnExchangeKeepsTheTotalTrueAndSeesNoChangeInARepeatedResult) {
  for (const kernels::Kernels* level : kernels::supported()) {
    SCOPED_TRACE(level->name);
    check_exchange(*level);
  }
}

}  // namespace
}  // namespace killick
