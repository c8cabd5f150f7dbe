#include "infer/lasso.h"
#include "kernels/dense.h"
#include "support.h"

namespace killick::test {
namespace {

Table<double> gram_of_rank(std::size_t size, std::size_t rank) {
  const Table<double> factor = random_matrix(size, rank, rank).cast<double>();
  return product(factor, factor.transposed());
}

// How far q − Gx is from t times a subgradient of ‖x‖₁.
double lasso_error(const Table<double>& gram, std::span<const double> linear, double penalty,
                   const std::vector<double>& x) {
  double worst = 0;
  for (std::size_t j = 0; j < x.size(); ++j) {
    const double residual = linear[j] - std::inner_product(x.begin(), x.end(), gram.data(j), 0.0);
    worst = std::max(worst, x[j] == 0 ? std::abs(residual) - penalty
                                      : std::abs(residual - std::copysign(penalty, x[j])));
  }
  return worst;
}

TEST(Lasso, IsExactFromAnyWarmStartAndAtAnyRank) {
  for (const std::size_t rank : {3, 11, 30}) {
    const auto gram = gram_of_rank(14, rank);
    const auto linear = product(random_matrix(40, 14, 1).cast<double>(), gram);
    Lasso lasso(gram);
    for (std::size_t trial = 0; trial < linear.rows(); ++trial) {
      const double penalty = 0.01 * static_cast<double>(1 + (trial * trial % 300));
      ASSERT_TRUE(lasso.solve(linear.row(trial), penalty));
      EXPECT_LT(lasso_error(gram, linear.row(trial), penalty, lasso.solution()), 1e-9) << rank;
    }
  }
}

TEST(Lasso, GivesTheRayOfAnUnboundedProblem) {
  Table<double> gram(2, 2);
  gram(0, 0) = gram(0, 1) = gram(1, 0) = gram(1, 1) = 1;
  Lasso lasso(gram);
  EXPECT_TRUE(lasso.solve(std::vector{1.0, 0.0}, 0.6));
  ASSERT_FALSE(lasso.solve(std::vector{1.0, 0.0}, 0.4));
  EXPECT_EQ(lasso.ray(), (std::vector{1.0, -1.0}));
}

TEST(Inverse, OfTwoTopicsOnTwoWordsIsThePlainInverse) {
  Matrix topics(2, 2);
  topics(0, 0) = topics(1, 1) = 0.75F;
  topics(0, 1) = topics(1, 0) = 0.25F;
  Workers workers(1);
  const Inverse inverse = invert(Model::from_topics(topics), {}, workers);
  EXPECT_NEAR(inverse.matrix(0, 0), 1.5, 1e-13);
  EXPECT_NEAR(inverse.matrix(1, 0), -0.5, 1e-13);
  EXPECT_LE(inverse.lower[0], 1.5);
  EXPECT_GE(inverse.lower[0], 1.5 / 1.01);
}

TEST(Inverse, IsTheSameOnAnyThreadsAndSurvivesTheModelFile) {
  Model model = plant_topics({.topics = 35, .words = 101});
  Workers one(1);
  Workers three(3);
  for (const double delta : {0.0, 0.1}) {
    model.inverse = invert(model, {.delta = delta}, three);
    const Inverse alone = invert(model, {.delta = delta}, one);
    EXPECT_TRUE(alone.converged);
    const Inverse read = Model::from_bytes(model.to_bytes()).inverse.value_or(Inverse{});
    EXPECT_EQ(read.matrix, alone.matrix);
    EXPECT_EQ(read.lower, alone.lower);
    EXPECT_EQ(read.delta, delta);
  }
}

TEST(Inverse, OfOtherTopicsIsRefused) {
  Workers workers(1);
  Model model = plant_topics({.topics = 3, .words = 20});
  model.inverse = invert(model, {}, workers);
  for (std::size_t w = 0; w < 20; ++w) std::swap(model.topics(w, 0), model.topics(w, 1));
  EXPECT_TRUE(mentions(error_of([&] { model.check(); }), "does not belong"));
  EXPECT_TRUE(
      mentions(error_of([&] { infer(model, Counts(20), workers, {.method = Method::kTli}); }),
               "does not belong"));
}

double largest_error(const Table<double>& truth, const Inference& found) {
  double worst = 0;
  for (std::size_t d = 0; d < truth.rows(); ++d) {
    for (std::size_t j = 0; j < truth.columns(); ++j) {
      worst = std::max(worst, std::abs(found.proportions(d, j) - truth(d, j)));
      EXPECT_LE(found.low(d, j), truth(d, j));
      EXPECT_GE(found.high(d, j), truth(d, j));
      EXPECT_TRUE(found.standard_errors.rows() == 0 || found.standard_errors(d, j) < 0.02);
    }
  }
  return worst;
}

TEST(Infer, EveryMethodFindsPlantedProportions) {
  Workers workers(3);
  const Model model = plant_topics({.topics = 18, .words = 200});
  const Simulation drawn = simulate(model, {.documents = 6, .length = 5000}, workers);
  for (const Method method : {Method::kAuto, Method::kTli, Method::kLinear, Method::kPseudoinverse,
                              Method::kTliMle, Method::kMle, Method::kMap, Method::kGibbs}) {
    const Inference found = infer(model, drawn.counts, workers,
                                  {.method = method,
                                   .burn_in = 10,
                                   .samples = 10,
                                   .confidence = 0.999,
                                   .standard_errors = method >= Method::kTliMle});
    EXPECT_LT(largest_error(drawn.proportions, found), method == Method::kTli ? 0.1 : 0.04)
        << static_cast<int>(method);
  }
}

TEST(Infer, OnlyTheTheoremTakesARepeatedWordForEvidence) {
  Workers workers(1);
  const Model model = plant_topics({.topics = 3, .words = 200});
  Table<double> anchor_alone(200, 1);
  anchor_alone(0, 0) = 1;
  const Counts counts = planted_counts(anchor_alone, 1, 1000);
  EXPECT_EQ(infer(model, counts, workers, {.confidence = 0.95}).low(0, 0), 0);
  EXPECT_GT(infer(model, counts, workers, {.confidence = 0.95, .bound = Bound::kTheorem}).low(0, 0),
            0.5);
}

TEST(Infer, SamplingOneDocumentCanBeCancelled) {
  int reports = 0;
  Workers workers(1, [&](std::string_view, double) {
    if (++reports == 2) throw Error("cancelled");
  });
  const Model model = plant_topics({.topics = 2, .words = 10});
  const Counts counts = planted_counts(model.topics.cast<double>(), 1, 100);
  const InferOptions endless{.method = Method::kGibbs, .samples = 2'000'000'000};
  EXPECT_EQ(error_of([&] { infer(model, counts, workers, endless); }), "cancelled");
}

TEST(Diagnose, FindsTheKappaOfTwoTopics) {
  // They differ on half their weight, so x = (1, −1) has ‖Ax‖₁ = 1.
  Matrix topics(3, 2);
  topics(0, 0) = topics(1, 0) = topics(1, 1) = topics(2, 1) = 0.5F;
  const Model model = Model::from_topics(topics);
  Workers workers(2);
  EXPECT_NEAR(diagnose(model, invert(model, {}, workers), {}, workers).kappa, 2, 1e-3);
}

}  // namespace
}  // namespace killick::test
