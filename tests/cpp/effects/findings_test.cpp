// The Python tests hold the statistics against oracles. These run the same code under sanitizers.
#include "killick/regression.h"
#include "killick/wording.h"
#include "support.h"

namespace killick::test {
namespace {

constexpr std::size_t kDocuments = 900;
constexpr std::size_t kLevels = 17;

// Two groups that differ in nothing, in clusters that span both.
struct Survey {
  Survey()
      : counts(planted_counts(planted_topics(80, 3, 0.1), kDocuments, 40)),
        model(fit(counts, {.topics = 3}, workers)),
        shares(unbiased_shares(model, counts, workers)) {
    std::vector<Entry> entries;
    entries.reserve(kDocuments);
    for (std::size_t row = 0; row < kDocuments; ++row) {
      entries.push_back({.row = row, .cell = row % 2, .source = row, .cluster = row / 9});
    }
    observed = observe(shares, entries, Weight::kTokens, true);
  }

  Workers workers{2};
  Counts counts;
  Model model;
  UnbiasedShares shares;
  Observations observed;
};

// The two groups, and then a level for each of several sets of clusters, of which one is too many.
Design groups_and_levels() {
  Design design{.starts = {0}, .columns = {}, .values = {}, .averaged = {false, false}};
  design.averaged.resize(2 + kLevels, true);
  for (std::uint32_t row = 0; row < kDocuments; ++row) {
    design.columns.push_back(row % 2);
    design.columns.push_back(2 + (row / 9 % kLevels));
    design.starts.push_back(design.columns.size());
  }
  design.values.assign(design.columns.size(), 1);
  return design;
}

TEST(Regression, EstimatesOnlyWhatTheDesignDetermines) {
  Survey survey;
  const auto contrast = [](double first, double second, Contrast::Purpose purpose) {
    Contrast one{.weights = {first, second}, .purpose = purpose};
    one.weights.resize(2 + kLevels);
    return one;
  };
  const std::vector contrasts{
      contrast(1, 0, Contrast::Purpose::kShare), contrast(0, 1, Contrast::Purpose::kShare),
      contrast(1, -1, Contrast::Purpose::kTest), contrast(1, 0, Contrast::Purpose::kTest)};
  const auto found = regress(survey.shares.shares, survey.observed, groups_and_levels(), contrasts,
                             std::vector<std::size_t>{0, 1, 2}, 0.999, survey.workers);
  for (std::size_t j = 0; j < 3; ++j) {
    EXPECT_NEAR(found[0].value[j] - found[1].value[j], found[2].value[j], 1e-9);
    EXPECT_LT(found[2].low[j], 0);
    EXPECT_GT(found[2].high[j], 0);
  }
  EXPECT_NEAR(found[2].freedom, 99, 2);
  EXPECT_EQ(found[3].support, ContrastEstimate::Support::kCollinear);
}

TEST(Wording, TwoAlikeGroupsMirrorEachOtherAndFavourNothing) {
  Survey survey;
  const auto found =
      compare_wording(survey.model, survey.counts, survey.observed, 0, 0.95, survey.workers);
  ASSERT_GT(found[0].words.size(), 10U);
  for (std::size_t i = 0; i < found[0].words.size(); ++i) {
    EXPECT_NEAR(found[0].words[i].log_ratio, -found[1].words.at(i).log_ratio, 1e-6);
    EXPECT_GT(found[0].words[i].q, 0.05);
  }
}

}  // namespace
}  // namespace killick::test
