#include "killick/runners.h"
#include "passes/word_totals.h"
#include "support.h"

namespace killick::test {
namespace {

// Fewer topics than were planted, so that refinement has work to do and is kept.
Counts misspecified_corpus() { return planted_counts(planted_topics(150, 12, 0.05), 800, 40); }

TEST(Fit, RecoversPlantedTopics) {
  Workers workers(2);
  const auto truth = planted_topics(100, 5, 0.05);
  const Counts counts = planted_counts(truth, 4000, 40);
  for (const bool refine : {false, true}) {
    const Model model = fit(counts, {.topics = 5, .refine = refine}, workers);
    EXPECT_LT(topic_error(truth, model.topics), 0.08);
    EXPECT_EQ(std::ranges::max(model.records, {}, &Topic::anchor).anchor, 4);
    EXPECT_TRUE(std::ranges::is_sorted(model.records, std::greater{}, &Topic::share));
    EXPECT_TRUE(model.diagnostics.warnings.empty());
  }
}

TEST(Fit, TheBytesDependOnNeitherThreadsNorOrder) {
  const Counts counts = misspecified_corpus();
  Counts reversed(counts.vocabulary_size());
  for (std::size_t d = counts.documents(); d-- > 0;)
    reversed.add_document(counts.words(d), counts.counts(d));
  Workers one(1);
  const Model expected = fit(counts, {.topics = 9}, one);
  EXPECT_TRUE(expected.diagnostics.refined);
  for (const std::size_t threads : {2, 8}) {
    Workers workers(threads);
    EXPECT_EQ(fit(threads == 2 ? counts : reversed, {.topics = 9}, workers).to_bytes(),
              expected.to_bytes());
  }
}

TEST(Fit, DuplicatesOfALongDocumentCountOnce) {
  Workers workers(2);
  const Counts counts = misspecified_corpus();
  ASSERT_GE(counts.words(0).size(), 20);
  Counts with_duplicates = counts;
  for (int copy = 0; copy < 200; ++copy)
    with_duplicates.add_document(counts.words(0), counts.counts(0));
  const Model model = fit(with_duplicates, {.topics = 9}, workers);
  EXPECT_EQ(model.diagnostics.copies, 200);
  EXPECT_EQ(model.topics, fit(counts, {.topics = 9}, workers).topics);
}

TEST(Preparation, ShortRepeatsAllCountAndSpreadOverTheFolds) {
  Workers workers(2);
  Counts counts(2);
  for (int i = 0; i < 800; ++i) counts.add_document(std::vector{0U, 1U}, std::vector{1.0F, 1.0F});
  const PreparedCorpus prepared = prepare(counts, workers);
  const auto runner = make_runner(prepared, workers);
  const FoldTotals totals(*runner);
  for (std::size_t fold = 0; fold < kFolds; ++fold) EXPECT_NEAR(totals.documents(fold), 100, 35);
}

TEST(Preparation, ADocumentPastTheLengthCapWeighsAsTenMedianDocuments) {
  Workers workers(2);
  Counts counts = planted_counts(planted_topics(50, 2, 0.1), 9, 12);
  counts.add_document(std::vector{0U, 1U}, std::vector{5e5F, 5e5F});
  const PreparedCorpus prepared = prepare(counts, workers);
  const auto runner = make_runner(prepared, workers);
  EXPECT_NEAR(FoldTotals(*runner).all().all_tokens(), (9 + 10) * 12, 1e-3);
}

TEST(Fit, SaysHowManyTopicsTheDataCanGive) {
  Workers workers(2);
  Counts counts(6);
  for (std::uint32_t pair = 0; pair < 3; ++pair) {
    counts.add_document(std::vector{2 * pair, (2 * pair) + 1}, std::vector{1.0F, 1.0F});
  }
  for (const std::size_t k : {4, 50}) {
    EXPECT_TRUE(
        mentions(error_of([&] { fit(counts, {.topics = k}, workers); }), "at most 3 topics"));
  }
  EXPECT_EQ(fit(counts, {.topics = 3}, workers).topic_count(), 3);
  EXPECT_TRUE(mentions(error_of([&] { fit(counts, {.topics = 0}, workers); }), "from 1 to"));
  EXPECT_TRUE(mentions(error_of([&] { fit(Counts(6), {}, workers); }), "no documents"));
}

TEST(Counts, SortsMergesAndRefuses) {
  Counts counts(5);
  counts.add_document(std::vector{3U, 1U, 3U, 2U}, std::vector{1.0F, 2.0F, 0.5F, 0.0F});
  EXPECT_TRUE(std::ranges::equal(counts.words(0), std::vector{1U, 3U}));
  EXPECT_TRUE(std::ranges::equal(counts.counts(0), std::vector{2.0F, 1.5F}));
  for (const float bad : {-1.0F, NAN, INFINITY}) {
    const auto add = [&] { counts.add_document(std::vector{0U, 4U}, std::vector{1.0F, bad}); };
    EXPECT_TRUE(mentions(error_of(add), "row 1, column 4"));
  }
  EXPECT_THROW(counts.add_document(std::vector{5U}, std::vector{1.0F}), Error);
  EXPECT_EQ(counts.documents(), 1);
  EXPECT_EQ(counts.entries(), 2);
}

TEST(Infer, ADocumentGetsTheSameAnswerAloneAndInABatch) {
  Workers workers(3);
  const auto truth = planted_topics(100, 5, 0.05);
  const Model model = Model::from_topics(truth.cast<float>());
  Counts counts = planted_counts(truth, 150, 30);
  counts.add_document({}, {});
  const Inference batch = infer(model, counts, workers);
  EXPECT_EQ(batch.status.back(), Status::kEmpty);
  for (std::size_t d = 0; d < counts.documents(); d += 10) {
    Counts alone(100);
    alone.add_document(counts.words(d), counts.counts(d));
    const auto row = batch.proportions.row(d);
    EXPECT_TRUE(std::ranges::equal(infer(model, alone, workers).proportions.row(0), row));
    EXPECT_NEAR(std::accumulate(row.begin(), row.end(), 0.0), 1, 1e-12);
  }
}

TEST(Evaluate, TrueTopicsBeatWordFrequencies) {
  Workers workers(3);
  const auto truth = planted_topics(100, 5, 0.05);
  const auto scores =
      evaluate(Model::from_topics(truth.cast<float>()), planted_counts(truth, 300, 40), workers);
  EXPECT_LT(scores.perplexity, 0.8 * scores.unigram_perplexity);
  EXPECT_NEAR(scores.scored_tokens, 300 * 20, 250);
}

}  // namespace
}  // namespace killick::test
