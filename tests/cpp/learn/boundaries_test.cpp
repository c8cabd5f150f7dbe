// Whole jobs at and beside each number of topics where the code changes course. Rows are padded to
// 16 entries, so a stray write shows only when k fills its row, and only under the sanitizers.
#include <array>

#include "kernels/dispatch.h"
#include "support.h"

namespace killick::test {
namespace {

// Vectors hold 4, 8 or 16 floats, and loops are unrolled up to 8, 32 or 128 topics. A focus starts
// above 32 topics, the background ends above 47, and the eigensolver's tolerance grows above 100.
constexpr std::array<std::size_t, 25> kTopicCounts{
    1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 46, 47, 48, 49, 63, 64, 65, 101, 127, 128, 129};

// Each topic has four words of its own, and every other document is short enough to take the
// solver's other path. There are enough documents for a fold to be held out.
Counts mixtures_of(std::size_t k, std::uint64_t seed) {
  constexpr std::size_t kOwnWords = 4;
  constexpr std::size_t kSharedWords = 21;
  Random random(seed);
  Counts counts(kSharedWords + (kOwnWords * k));
  for (std::size_t d = 0; d < 420 + (4 * k); ++d) {
    const std::array topics{d / 2 % k, random.bits() % k};
    std::vector<std::uint32_t> words(d % 2 == 0 ? 6 : 48);
    for (auto& word : words) {
      const std::size_t topic = topics[random.uniform() < 0.85 ? 0 : 1];
      const std::size_t own = kSharedWords + (kOwnWords * topic) + (random.bits() % kOwnWords);
      word = random.uniform() < 0.4 ? random.bits() % kSharedWords : own;
    }
    counts.add_document(words, std::vector<float>(words.size(), 1));
  }
  return counts;
}

TextCorpus corpus_of(const Counts& counts) {
  TextCorpus corpus;
  corpus.counts = counts;
  corpus.blank.resize(counts.documents());
  return corpus;
}

Counts first_documents(const Counts& counts, std::size_t number) {
  Counts first(counts.vocabulary_size());
  for (std::size_t d = 0; d < number; ++d) first.add_document(counts.words(d), counts.counts(d));
  return first;
}

void expect_rows_sum_to_one(const Table<double>& rows) {
  for (std::size_t d = 0; d < rows.rows(); ++d) {
    EXPECT_NEAR(std::reduce(rows.row(d).begin(), rows.row(d).end()), 1, 1e-5);
  }
}

class AtEachBoundary : public testing::TestWithParam<std::size_t> {
 protected:
  void SetUp() override {
    const std::string refusal = error_of([] { kernels::active(); });
    if (refusal != "no error") GTEST_SKIP() << refusal;
    const bool widest = &kernels::active() == kernels::supported().back();
    if (k > 65 && !widest) GTEST_SKIP() << "narrower vectors have no edge this high";
  }

  static FitOptions brief(std::size_t topics) { return {.topics = topics, .max_passes = 5}; }

  std::size_t k = GetParam();
  Workers workers{2};
  Counts counts = mixtures_of(k, 1);
};

TEST_P(AtEachBoundary, AFitServesEveryEstimatorAndAnUpdate) {
  const Model model = fit(counts, brief(k), workers);
  ASSERT_EQ(model.topic_count(), k);
  const Counts few = first_documents(counts, 4);
  for (const MethodSteps& steps : kMethods) {
    const Method method = steps.method;
    const InferOptions options{.method = method,
                               .inverse = {.max_iterations = 16},
                               .max_iterations = 20,
                               .burn_in = 2,
                               .samples = 3,
                               .confidence = method == Method::kTli ? 0.95 : 0,
                               .standard_errors = method == Method::kMle};
    expect_rows_sum_to_one(infer(model, few, workers, options).proportions);
  }
  expect_rows_sum_to_one(unbiased_shares(model, few, workers).shares);
  EXPECT_EQ(label(model, corpus_of(few), {}, workers).size(), few.documents());
  const Evaluation scores = evaluate(model, counts, workers);
  EXPECT_LT(scores.perplexity, 1.001 * scores.unigram_perplexity);

  const Update grown = update(model, corpus_of(mixtures_of(k, 2)), brief(k), workers);
  EXPECT_EQ(Model::from_bytes(grown.model.to_bytes()).topics, grown.model.topics);
  EXPECT_TRUE(std::ranges::equal(grown.model.records, model.records, {}, &Topic::id, &Topic::id));
}

// With more topics than the documents hold, the spectrum has no gap, so a background is tried.
TEST_P(AtEachBoundary, AFitWithoutAGapKeepsItsNumberOfTopics) {
  const Model model = fit(mixtures_of(k + 8, 1), brief(k), workers);
  EXPECT_EQ(model.topic_count(), k);
  EXPECT_EQ(error_of([&] { model.check(); }), "no error");
}

TEST_P(AtEachBoundary, ASeededModelCanBeEditedAndRefitted) {
  if (k > 33 && k % 16 != 0) GTEST_SKIP() << "it is slow, so large models run only with full rows";
  FitOptions options = brief(k);
  options.themes = {{.name = "Seeded", .words = {"21", "22"}}};
  options.folds_per_round = 4;
  options.max_passes = 2;
  Model model = fit(counts, options, workers);
  EXPECT_EQ(std::ranges::count(model.visible(), "Seeded", &Topic::name), 1);
  if (k > 2) {
    model.merge({0, 1});
    model.drop({2});
  }
  expect_rows_sum_to_one(infer(model, first_documents(counts, 4), workers).proportions);
  EXPECT_EQ(unbiased_shares(model, counts, workers).shares.columns(), model.topic_count());
  EXPECT_EQ(stability(model, counts, workers, 2).returned.size(), model.topic_count());
}

TEST_P(AtEachBoundary, ASweepScoresItsValues) {
  const Choice choice = choose_k(counts, {}, {k, k + 1}, brief(k), workers);
  ASSERT_FALSE(choice.candidates.empty());
  EXPECT_EQ(std::ranges::count(choice.candidates, k, &Candidate::topics), 1);
}

INSTANTIATE_TEST_SUITE_P(Topics, AtEachBoundary, testing::ValuesIn(kTopicCounts),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace killick::test
