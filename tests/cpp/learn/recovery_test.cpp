#include "learn/spectral/recovery.h"

#include "kernels/dense.h"
#include "learn/spectral/anchors.h"
#include "learn/spectral/cooccurrence.h"
#include "learn/spectral/separation.h"
#include "learn/spectral/subspace.h"
#include "learn/spectral/topic_cooccurrence.h"
#include "learn/topics_from_counts.h"
#include "support.h"

namespace killick::test {
namespace {

constexpr Plan kPrecise{.precise_recovery = true};

Table<double> correlated_topics(std::size_t k) {
  Table<double> joint(k, k);
  for (std::size_t i = 0; i < k; ++i) {
    joint(i, i) = 3 + static_cast<double>(i);
    joint(i, (i + 1) % k) = 2;
  }
  return as_joint_distribution(joint);
}

// The exact A R Aᵀ as endless documents would give it, with the diagonal times `burstiness`.
Embedding noiseless_subspace(const Table<double>& q, const std::vector<double>& tokens,
                             std::size_t k, double burstiness, Workers& workers) {
  const auto s = word_scaling(tokens, {});
  const auto apply = [&](const Matrix& in, const std::vector<double>& diagonal, Matrix& out) {
    for (std::size_t w = 0; w < q.rows(); ++w) {
      for (std::size_t j = 0; j < in.columns(); ++j) {
        double sum = 0;
        for (std::size_t v = 0; v < q.rows(); ++v) {
          sum += (v == w ? diagonal[w] : s[w] * q(w, v) * s[v]) * in(v, j);
        }
        out(w, j) = static_cast<float>(sum);
      }
    }
  };
  WordTotals totals;
  totals.tokens = tokens;
  for (std::size_t w = 0; w < q.rows(); ++w) totals.repeats.push_back(burstiness * q(w, w));
  return find_subspace(apply, totals, {.topics = k}, workers);
}

class Noiseless : public testing::TestWithParam<std::tuple<Recovery, double, double>> {};

TEST_P(Noiseless, TopicsAndTheirCooccurrenceAreExactToRounding) {
  constexpr std::size_t kWords = 80;
  constexpr std::size_t kTopics = 6;
  const auto [method, anchor_probability, burstiness] = GetParam();
  Workers workers(2);
  const auto truth = planted_topics(kWords, kTopics, anchor_probability);
  const auto joint = correlated_topics(kTopics);
  const auto q = product(product(truth, joint), truth.transposed());
  const auto tokens = column_sums(q.cast<float>());

  const Matrix points = noiseless_subspace(q, tokens, kTopics, burstiness, workers).points;
  std::vector<std::size_t> words(kWords);
  std::iota(words.begin(), words.end(), 0);
  auto anchors = find_anchors(points, {}, workers);
  std::ranges::sort(anchors);
  ASSERT_EQ(anchors, std::vector(words.begin(), words.begin() + kTopics));

  const Matrix counts =
      scale_rows(recover_memberships(points, anchors, kPrecise, {.recovery = method}, workers),
                 tokens, workers);
  EXPECT_LT(topic_error(truth, topics_from_counts(counts, 0, workers)), 2e-5);
  const auto found =
      anchor_cooccurrence(select_rows(points, anchors), column_sums(counts), workers);
  for (std::size_t i = 0; i < kTopics; ++i) {
    for (std::size_t j = 0; j < kTopics; ++j) EXPECT_NEAR(found(i, j), joint(i, j), 1e-5);
  }
}

INSTANTIATE_TEST_SUITE_P(Recoveries, Noiseless,
                         testing::Combine(testing::Values(Recovery::kSimplex, Recovery::kAlgebraic),
                                          testing::Values(0.1, 0.003), testing::Values(1, 5)));

TEST(SimplexRecovery, MeetsTheOptimalityConditionsOutsideTheHull) {
  constexpr std::size_t kTopics = 7;
  Workers workers(2);
  Matrix points = random_matrix(200, kTopics, 1, 0);
  std::vector<std::size_t> anchors(kTopics);
  std::iota(anchors.begin(), anchors.end(), 0);
  for (const auto j : anchors) points(j, j) += 2;
  const auto vertices = select_rows(points, anchors).cast<double>();
  const auto c = recover_memberships(points, anchors, kPrecise, {}, workers).cast<double>();
  auto residuals = product(c, vertices);
  for (std::size_t w = 0; w < points.rows(); ++w) {
    std::ranges::transform(residuals.row(w), points.row(w), residuals.data(w), std::minus{});
  }
  const auto gradients = product(residuals, vertices.transposed());
  for (std::size_t w = 0; w < points.rows(); ++w) {
    // The Frank–Wolfe gap bounds how far the objective is from its least value.
    const double mean =
        std::inner_product(c.row(w).begin(), c.row(w).end(), gradients.data(w), 0.0);
    EXPECT_LT(mean - std::ranges::min(gradients.row(w)), 0.01);
    EXPECT_GE(std::ranges::min(c.row(w)), 0);
    EXPECT_NEAR(std::accumulate(c.row(w).begin(), c.row(w).end(), 0.0), 1, 1e-6);
  }
}

TEST(Anchors, SeparationIsTheDistanceFromTheOthersHull) {
  Workers workers(1);
  Matrix corners(3, 3);
  for (std::size_t j = 0; j < 3; ++j) corners(j, j) = 2;
  // The nearest point is the middle of the opposite edge.
  for (const double x : anchor_separations(corners, workers)) EXPECT_NEAR(x, std::sqrt(1.5), 1e-3);
}

TEST(Anchors, RevisitingReplacesAGreedyFirstChoice) {
  Workers workers(1);
  Matrix points(3, 2);
  points(0, 0) = points(0, 1) = 0.8F;  // The longest, but the other two span more.
  points(1, 0) = 1;
  points(2, 1) = 1;
  auto anchors = find_anchors(points, {}, workers);
  std::ranges::sort(anchors);
  EXPECT_EQ(anchors, (std::vector<std::size_t>{1, 2}));
}

}  // namespace
}  // namespace killick::test
