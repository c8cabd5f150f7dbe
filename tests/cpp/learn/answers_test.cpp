#include "support.h"

namespace killick::test {
namespace {

TEST(Answers, ASweepFindsThePlantedTopicsAndTheyReturn) {
  Workers workers(2);
  const Counts counts = planted_counts(planted_topics(80, 4, 0.1), 1200, 20);
  const Choice choice = choose_k(counts, {}, {2, 7}, {}, workers);
  ASSERT_EQ(choice.recommended, 4U);
  const Model model = fit(counts, {.topics = 4}, workers);
  EXPECT_EQ(stability(model, counts, workers, 2).returned, std::vector<double>(4, 1));
}

TEST(Answers, ASeededTopicIsLabelledEditedAndSaved) {
  Workers workers(2);
  const auto truth = planted_topics(80, 4, 0.1);
  Model model = fit(planted_counts(truth, 1200, 20),
                    {.topics = 4, .themes = {{.name = "Third", .words = {"2", "900"}}}}, workers);
  EXPECT_LT(topic_error(truth, model.topics), 0.2);
  EXPECT_TRUE(mentions(model.diagnostics.warnings.at(0), "900"));

  TextCorpus anchors;
  anchors.counts = Counts(80);
  for (std::uint32_t word = 0; word < 4; ++word) {
    anchors.counts.add_document(std::vector{word}, std::vector{5.0F});
  }
  const auto before = label(model, anchors, {}, workers);
  EXPECT_EQ(model.names[model.position_of(before[2].theme)], "Third");
  model.merge({before[0].theme, before[1].theme});
  model.drop({before[3].theme});
  const auto after = label(Model::from_bytes(model.to_bytes()), anchors, {}, workers);
  EXPECT_EQ(after[1].theme, before[0].theme);
  EXPECT_EQ(after[2].theme, before[2].theme);
  EXPECT_EQ(after[2].evidence, std::vector<std::uint32_t>{2});
  EXPECT_EQ(after[3].status, LabelStatus::kDroppedTopic);
}

}  // namespace
}  // namespace killick::test
