// Every level that this CPU can run, against plain loops in double precision.
#include "kernels/dense.h"
#include "kernels/dispatch.h"
#include "kernels/views.h"
#include "support.h"

namespace killick::test {
namespace {

class Level : public testing::TestWithParam<const kernels::Kernels*> {};

Counts one_document(std::size_t words, std::size_t size) {
  Counts counts(words);
  std::vector<std::uint32_t> ids(size);
  std::vector<float> values(size);
  for (std::size_t i = 0; i < size; ++i) {
    ids[i] = static_cast<std::uint32_t>(i * (words / size));
    values[i] = i % 5 == 4 ? 0.5F : static_cast<float>(1 + (i % 3));
  }
  counts.add_document(ids, values);
  return counts;
}

template <class T>
void check_products(void (*multiply)(const kernels::Product<T>&), double tolerance) {
  for (const std::size_t size : {1, 5, 16, 23, 50}) {
    const auto a = random_matrix(size + 8, size, 1).cast<T>();
    const auto b = random_matrix(size, size + 2, 2).cast<T>();
    const auto before = random_matrix(size + 8, size + 2, 3).cast<T>();
    Table<T> c = before;
    multiply({.rows = a.rows(),
              .depth = size,
              .columns = b.columns(),
              .a = a.data(),
              .a_row_step = a.stride(),
              .a_depth_step = 1,
              .b = b.data(),
              .b_stride = b.stride(),
              .c = c.data(),
              .c_stride = c.stride(),
              .scale = -2});
    for (std::size_t i = 0; i < c.rows(); ++i) {
      for (std::size_t j = 0; j < c.columns(); ++j) {
        double expected = before(i, j);
        for (std::size_t p = 0; p < size; ++p) expected -= 2.0 * a(i, p) * b(p, j);
        ASSERT_NEAR(c(i, j), expected, tolerance);
      }
    }
  }
}

TEST_P(Level, MultipliesAnyShape) {
  check_products(GetParam()->multiply, 1e-4);
  check_products(GetParam()->multiply_doubles, 1e-12);
}

TEST_P(Level, GathersADocumentsRows) {
  const Counts counts = one_document(40, 7);
  for (const std::size_t k : {1, 21, 100, 250}) {
    const Matrix table = random_matrix(40, k, 1);
    Matrix sum(1, k);
    GetParam()->gather(kernels::document_of(counts, 0), kernels::rows_of(table), sum.data());
    for (std::size_t j = 0; j < k; ++j) {
      double expected = 0;
      for (std::size_t i = 0; i < 7; ++i)
        expected += counts.counts(0)[i] * table(counts.words(0)[i], j);
      EXPECT_NEAR(sum(0, j), expected, 1e-5);
    }
  }
}

TEST_P(Level, TakesAStepOfTheInversesSolver) {
  constexpr std::size_t kWords = 101;
  constexpr std::size_t kLane = 13;
  const Matrix mixtures = random_matrix(kWords, 7, 1);
  const Matrix weights = random_matrix(1, kWords, 2, 0);
  const Matrix dual = random_matrix(7, kernels::kInverseLanes, 3);
  const Matrix before = random_matrix(kWords, kernels::kInverseLanes, 4, -3);
  Matrix state = before;
  Matrix feasible = before;
  Matrix moments = dual;
  Matrix results(2, kernels::kInverseLanes);
  GetParam()->inverse_step({.words = kWords,
                            .mixtures = kernels::rows_of(mixtures),
                            .sketch = {},
                            .weights = weights.data(),
                            .dual = dual.data(),
                            .relaxation = 1.5F,
                            .state = state.data(),
                            .feasible = feasible.data(),
                            .moments = moments.data(),
                            .largest = results.data(0),
                            .norm = results.data(1)});
  double largest = 0;
  double norm = 0;
  double moment = 0;
  for (std::size_t w = 0; w < kWords; ++w) {
    double image = 0;
    for (std::size_t j = 0; j < 7; ++j) image += mixtures(w, j) * dual(j, kLane);
    const double boxed = std::clamp(before(w, kLane), -1.0F, 1.0F);
    const double row = image - (before(w, kLane) - (2 * boxed));
    const double next = before(w, kLane) + (1.5 * (row - boxed));
    EXPECT_NEAR(feasible(w, kLane), row, 1e-5);
    EXPECT_NEAR(state(w, kLane), next, 1e-5);
    largest = std::max(largest, std::abs(row));
    norm += weights(0, w) * std::abs(image);
    moment += weights(0, w) * mixtures(w, 6) * (next - (2 * std::clamp(next, -1.0, 1.0)));
  }
  EXPECT_NEAR(results(0, kLane), largest, 1e-5);
  EXPECT_NEAR(results(1, kLane), norm, 1e-4);
  EXPECT_NEAR(moments(6, kLane), moment, 1e-4);
}

TEST_P(Level, ScatterIsUnbiasedForTermsBelowOneUnit) {
  constexpr int kRounds = 1000;
  const Matrix source = random_matrix(1, 19, 1);
  const Counts counts = one_document(1, 1);
  const float unit = 0.5F;
  Table<std::uint32_t> target(1, 19);
  for (int round = 0; round < kRounds; ++round) {
    GetParam()->scatter(kernels::document_of(counts, 0),
                        {.source = source.data(),
                         .source_stride = 0,
                         .columns = 19,
                         .units = &unit,
                         .factor = 1,
                         .dither = static_cast<float>(round) / kRounds,
                         .target = target.data(),
                         .target_stride = target.stride()});
  }
  for (std::size_t j = 0; j < 19; ++j) {
    EXPECT_NEAR(static_cast<std::int32_t>(target(0, j)), kRounds * unit * source(0, j), 1.5);
  }
}

// The largest amount by which γ misses the fixed-point equation in document_solver.h.
double fixed_point_error(const kernels::Document& document, const kernels::Solve& solve) {
  const std::size_t k = solve.topics.columns;
  double worst = 0;
  std::vector<double> expected(k);
  for (std::size_t i = 0; i < document.size; ++i) {
    const float* gamma = solve.responsibilities + (i * solve.topics.stride);
    const float* topics = solve.topics.values + (document.words[i] * solve.topics.stride);
    std::vector<double> weights(k);
    for (std::size_t j = 0; j < k; ++j) {
      const double m = solve.expected[j] - (std::min(1.0F, document.counts[i]) * gamma[j]);
      weights[j] = topics[j] * ((m * m / (m + solve.shrinkage)) + solve.prior[j]);
      expected[j] += document.counts[i] * gamma[j];
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t j = 0; j < k; ++j)
      worst = std::max(worst, std::abs(gamma[j] - (weights[j] / sum)));
  }
  for (std::size_t j = 0; j < k; ++j)
    worst = std::max(worst, std::abs(expected[j] - solve.expected[j]));
  return worst;
}

TEST_P(Level, TheDocumentSolverReachesItsFixedPoint) {
  for (const std::size_t k : {1, 3, 20, 37, 150}) {
    for (const std::size_t size : {1, 2, 9, 31}) {
      const Matrix topics = planted_topics(200, k, 0.05).cast<float>();
      const Matrix prior = random_matrix(1, k, 2, 0.05);
      const Counts counts = one_document(100, size);
      Matrix gamma(size + 3, k);
      Matrix expected(1, k);
      std::vector<float> totals(size + 3);
      const kernels::Solve solve{.topics = kernels::rows_of(topics),
                                 .prior = prior.data(),
                                 .pooled = false,
                                 .shrinkage = 0.6F,
                                 .mixture_sweeps = 3,
                                 .leave_out_sweeps = 300,
                                 .most_settling_sweeps = 5,
                                 .totals = totals.data(),
                                 .responsibilities = gamma.data(),
                                 .expected = expected.data()};
      GetParam()->start_document(kernels::document_of(counts, 0), solve);
      GetParam()->solve_document(kernels::document_of(counts, 0), solve);
      EXPECT_LT(fixed_point_error(kernels::document_of(counts, 0), solve), 2e-3)
          << k << " " << size;
    }
  }
}

TEST_P(Level, AProductSweepGivesTheExactPosteriorOfTwoTokens) {
  for (const std::size_t k : {1, 3, 20, 37, 150}) {
    const Matrix topics = random_matrix(2, k, 1, 0);
    const Matrix prior = random_matrix(1, k, 2, 0.05);
    const std::vector<std::uint32_t> words{0, 1};
    const std::vector<float> counts{1, 1};
    const kernels::Document document{.words = words.data(), .counts = counts.data(), .size = 2};
    Matrix gamma(document.size + 3, k);
    Matrix expected(1, k);
    std::vector<float> totals(document.size + 3);
    const kernels::Solve solve{.topics = kernels::rows_of(topics),
                               .prior = prior.data(),
                               .pooled = false,
                               .shrinkage = 0,
                               .mixture_sweeps = 0,
                               .leave_out_sweeps = 0,
                               .most_settling_sweeps = 0,
                               .totals = totals.data(),
                               .responsibilities = gamma.data(),
                               .expected = expected.data(),
                               .cohesion = 1};
    GetParam()->start_document(document, solve);
    GetParam()->solve_document(document, solve);

    // Pólya's urn gives the chance of each pair of topics.
    std::vector<double> first(k);
    std::vector<double> second(k);
    double all = 0;
    for (std::size_t i = 0; i < k; ++i) {
      for (std::size_t j = 0; j < k; ++j) {
        const double urn = prior(0, i) * (prior(0, j) + (i == j ? 1.0 : 0.0));
        const double chance = urn * topics(0, i) * topics(1, j);
        first[i] += chance;
        second[j] += chance;
        all += chance;
      }
    }
    for (std::size_t j = 0; j < k; ++j) {
      EXPECT_NEAR(gamma(0, j), first[j] / all, 2e-3 * first[j] / all) << k;
      EXPECT_NEAR(expected(0, j), (first[j] + second[j]) / all, 2e-3 * expected(0, j)) << k;
    }
  }
}

// A document that is started and then focused on 32 of 150 columns.
struct Focused {
  static constexpr std::size_t kTopics = 150;
  static constexpr std::size_t kColumns = 32;
  static constexpr std::size_t kSize = 21;

  Focused(const kernels::Kernels& loops, Matrix given_topics, Matrix given_prior)
      : topics(std::move(given_topics)), prior(std::move(given_prior)) {
    const kernels::Solve whole{.topics = kernels::rows_of(topics),
                               .prior = prior.data(),
                               .pooled = false,
                               .shrinkage = 0,
                               .mixture_sweeps = 0,
                               .leave_out_sweeps = 0,
                               .most_settling_sweeps = 0,
                               .totals = totals.data(),
                               .responsibilities = nullptr,
                               .expected = expected.data()};
    loops.start_document(document, whole);
    loops.focus_document(document, whole, focus);
  }

  Matrix topics;
  Matrix prior;
  Counts counts = one_document(200, kSize);
  kernels::Document document = kernels::document_of(counts, 0);
  Matrix totals{1, kSize + 3};
  Matrix expected{1, kTopics};
  Matrix rows{kSize + 3, kColumns};
  Matrix narrow{2, kColumns};
  Table<std::uint32_t> chosen{1, 2 * kColumns};
  kernels::Focus focus{.columns = kColumns,
                       .count = 0,
                       .chosen = chosen.data(),
                       .rows = rows.data(),
                       .prior = narrow.data(0),
                       .expected = narrow.data(1)};
};

TEST_P(Level, AFocusTakesTheLargestTopicsAndPoolsTheRest) {
  const Focused f(*GetParam(), random_matrix(200, Focused::kTopics, 1, 0),
                  random_matrix(1, Focused::kTopics, 2, 0.05));
  std::vector<std::uint32_t> order(Focused::kTopics);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](auto j) { return -f.expected(0, j); });
  order.resize(Focused::kColumns - 1);
  std::ranges::sort(order);
  ASSERT_EQ(std::vector(f.chosen.data(), f.chosen.data() + f.focus.count), order);
  for (std::size_t i = 0; i < Focused::kSize; ++i) {
    const auto row = f.topics.row(f.document.words[i]);
    double pool = std::inner_product(row.begin(), row.end(), f.prior.data(), 0.0);
    for (std::size_t c = 0; c < order.size(); ++c) {
      EXPECT_EQ(f.rows(i, c), row[order[c]]);
      pool -= row[order[c]] * f.prior(0, order[c]);
    }
    EXPECT_NEAR(f.rows(i, order.size()), pool, 1e-4);
  }
}

TEST_P(Level, AFocusIsFilledThoughAllTopicsTie) {
  const Focused f(*GetParam(), random_matrix(200, Focused::kTopics, 1, 1),
                  random_matrix(1, Focused::kTopics, 2, 1));
  EXPECT_EQ(f.focus.count, Focused::kColumns - 1);
}

TEST_P(Level, AFocusedScatterIsUnbiasedForSmallTerms) {
  constexpr int kRounds = 2000;
  const Focused f(*GetParam(), random_matrix(200, Focused::kTopics, 1, 0),
                  random_matrix(1, Focused::kTopics, 2, 0.05));
  const Matrix own = random_matrix(Focused::kSize, Focused::kColumns - 1, 3, 0);
  Matrix gamma(Focused::kSize, Focused::kColumns);
  for (std::size_t i = 0; i < gamma.rows(); ++i) {
    for (std::size_t c = 0; c < gamma.columns(); ++c) {
      gamma(i, c) =
          (0.01F * f.rows(i, c) * f.focus.prior[c]) + (2 * kernels::kLeastTerm * own(i, c));
    }
  }
  const std::vector<float> units(200, 1e5);
  Table<std::uint32_t> target(200, Focused::kTopics);
  for (int round = 0; round < kRounds; ++round) {
    GetParam()->scatter_focused(f.document, gamma.data(), f.focus,
                                {.source = nullptr,
                                 .source_stride = 0,
                                 .columns = Focused::kTopics,
                                 .units = units.data(),
                                 .factor = 1,
                                 .dither = static_cast<float>(round) / kRounds,
                                 .target = target.data(),
                                 .target_stride = target.stride()});
  }
  for (std::size_t i = 0; i < gamma.rows(); ++i) {
    const double scale = 2.0 * kernels::kLeastTerm * kRounds * units[0] * f.document.counts[i];
    for (std::size_t c = 0; c < f.focus.count; ++c) {
      EXPECT_NEAR(target(f.document.words[i], f.chosen(0, c)) / scale, own(i, c), 0.003);
    }
  }
}

TEST_P(Level, RanksValues) {
  for (const std::uint32_t size : {0, 1, 15, 16, 17, 49, 64, 100}) {
    std::vector<std::uint32_t> values(Matrix::padded(size));
    std::vector<std::uint32_t> ranks(values.size());
    for (std::uint32_t i = 0; i < size; ++i) values[i] = 1000 * (i * 11 % size);
    GetParam()->rank(values.data(), size, ranks.data());
    for (std::uint32_t i = 0; i < size; ++i) EXPECT_EQ(ranks[i], i * 11 % size);
  }
}

TEST_P(Level, ChoosesTheLargestAsSortingWould) {
  for (const std::uint32_t size : {1, 9, 31, 32, 33, 100, 500}) {
    for (const std::uint32_t distinct : {1, 7, 503}) {
      Matrix scores(1, size);
      std::fill(scores.data(), scores.data(1), std::numeric_limits<float>::lowest());
      for (std::uint32_t i = 0; i < size; ++i)
        scores(0, i) = -static_cast<float>(i * 37 % distinct);
      std::vector<std::uint32_t> order(size);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(-scores(0, i), i); });
      for (const std::uint32_t count : {1U, std::min(size, 9U), std::min(size, 32U)}) {
        std::vector<std::uint32_t> expected(order.begin(), order.begin() + count);
        std::ranges::sort(expected);
        std::vector<std::uint32_t> chosen(2 * scores.stride());
        GetParam()->choose_largest(scores.data(), size, count, chosen.data());
        chosen.resize(count);
        EXPECT_EQ(chosen, expected);
      }
    }
  }
}

TEST_P(Level, CountsTheTablesOfAChineseRestaurant) {
  // n customers sit at Σ_{i<n} β / (β + i) tables on average.
  constexpr float kBeta = 0.3F;
  for (const int customers : {20, 500}) {
    Matrix counts(1, 3);
    counts(0, 1) = static_cast<float>(customers);
    double tables = 0;
    for (int i = 0; i < customers; ++i) tables += kBeta / (kBeta + static_cast<double>(i));
    EXPECT_NEAR(GetParam()->word_tables(kernels::rows_of(counts), 1, kBeta), tables, 0.02);
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Level, testing::ValuesIn(kernels::supported()),
                         [](const auto& level) { return std::string(level.param->name); });

TEST(Dense, FindsTheConditionNumber) {
  Workers workers(1);
  for (const std::size_t size : {6, 200}) {
    // Each block has the eigenvalues 2 + i / 4 and -1 / 2.
    Table<double> matrix(size, size);
    for (std::size_t i = 0; i < size; i += 2) {
      const double large = 2 + (static_cast<double>(i) / 4);
      matrix(i, i) = matrix(i + 1, i + 1) = (large - 0.5) / 2;
      matrix(i, i + 1) = matrix(i + 1, i) = (large + 0.5) / 2;
    }
    const double truth = 3 + (static_cast<double>(size) / 2);
    EXPECT_NEAR(condition_number(matrix, workers), truth, 0.05 * truth);
    std::ranges::fill(matrix.row(0), 0);
    matrix(1, 0) = 0;
    EXPECT_GT(condition_number(matrix, workers), 1e12);
  }
}

TEST(Dense, ALongFactorisationGivesTheSameAnswerAndCanBeCancelled) {
  constexpr std::size_t kSize = 520;
  Table<double> matrix(kSize, kSize);
  for (std::size_t i = 0; i < kSize; ++i) matrix(i, i) = i == 0 ? 8 : 1;
  Workers quiet(1);
  EXPECT_NEAR(condition_number(matrix, quiet), 8, 1e-6);

  for (std::size_t i = 0; i < kSize; ++i) {
    for (std::size_t j = i; j < kSize; ++j) matrix(i, j) = std::sin(static_cast<double>(i * j));
  }
  Workers cancelling(1, [](std::string_view, double) { throw Error("cancelled"); });
  EXPECT_THROW(symmetric_eigen(matrix, cancelling), Error);
}

}  // namespace
}  // namespace killick::test
