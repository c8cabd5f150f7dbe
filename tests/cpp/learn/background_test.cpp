#include "learn/refine/background.h"

#include "support.h"

namespace killick::test {
namespace {

TEST(Background, TakesMostOfAnEvenWordAndLittleOfAnAnchor) {
  constexpr std::size_t kTopics = 10;
  Workers workers(1);
  Matrix memberships(kTopics + 1, kTopics);
  for (std::size_t j = 0; j < kTopics; ++j) {
    memberships(j, j) = 1;
    memberships(kTopics, j) = 1.0F / kTopics;
  }
  const Matrix wide =
      with_background(memberships, std::vector<double>(kTopics + 1, 5), {}, workers);
  EXPECT_GT(wide(kTopics, kTopics), 0.5);
  EXPECT_LT(wide(0, kTopics), 0.01);
  for (std::size_t w = 0; w < wide.rows(); ++w) {
    EXPECT_NEAR(std::reduce(wide.row(w).begin(), wide.row(w).end()), 1, 1e-6);
  }
}

TEST(Background, TwinsMergeBeforeSmallDistinctTopicsAndNoTokenIsLost) {
  constexpr std::size_t kLast = 16;  // One topic fewer then changes the rows' padding.
  Workers workers(2);
  Matrix counts(200, kLast + 1);
  for (std::size_t w = 0; w < 170; ++w) counts(w, w / 10) = w < 20 ? 1 : 100;
  for (std::size_t w = 30; w < 40; ++w) counts(w, 9) = 300;
  const auto reductions = likely_reductions(counts, {}, workers);
  EXPECT_EQ(reductions[0].heir, std::nullopt);
  EXPECT_EQ(reductions[1].removed, 9);
  EXPECT_EQ(reductions[1].heir, 3);
  const Matrix merged = reductions[1].of_counts(counts, workers);
  EXPECT_EQ(merged(30, 3), 400);
  EXPECT_EQ(merged(10 * kLast, 9), 100);
  for (const Reduction& reduction : reductions) {
    const Matrix fewer = reduction.of_counts(counts, workers);
    ASSERT_EQ(fewer.columns(), kLast);
    for (std::size_t w = 0; w < counts.rows(); ++w) {
      EXPECT_NEAR(std::reduce(fewer.row(w).begin(), fewer.row(w).end()),
                  std::reduce(counts.row(w).begin(), counts.row(w).end()), 1e-3);
    }
  }
}

}  // namespace
}  // namespace killick::test
