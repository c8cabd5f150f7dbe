#include "killick/options.h"

#include "learn/plan.h"
#include "support.h"

namespace killick::test {
namespace {

TEST(FitOptions, AModelSavesThoseThatDecideItsNumbersAndNoOthers) {
  Workers workers(1);
  FitOptions options{.topics = 3, .recovery = Recovery::kAlgebraic, .tolerance = 0.0123456789};
  options.tuning.momentum = 0.1;
  options.themes = {{.name = "First", .words = {"0", "9999"}}};
  options.storage.memory = std::size_t{1} << 30U;
  const Counts counts = planted_counts(planted_topics(60, 3, 0.1), 300, 20);
  const Model model = Model::from_bytes(fit(counts, options, workers).to_bytes());

  const FitOptions saved = refit_options(model);
  EXPECT_EQ(saved.values(), options.values());
  EXPECT_EQ(saved.tuning, options.tuning);
  EXPECT_EQ(saved.themes.at(0).words, std::vector<std::string>{"0"});
  EXPECT_EQ(saved.storage.memory, Storage::kUnlimited);
}

TEST(FitOptions, EachNameOfTheTuningSetsAFieldOfItsOwn) {
  const NamedValues defaults = FitOptions().tuning_values();
  for (const auto& [name, value] : defaults) {
    FitOptions options;
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      options.set_tuning(name, *whole + 1);
    } else {
      options.set_tuning(name, 1.01 * std::get<double>(value));
    }
    const NamedValues changed = options.tuning_values();
    for (std::size_t i = 0; i < defaults.size(); ++i) {
      EXPECT_EQ(changed[i] != defaults[i], defaults[i].first == name) << name;
    }
  }
}

TEST(FitOptions, AValueOutOfRangeIsRefusedByName) {
  FitOptions options;
  options.tuning.momentum = NAN;
  EXPECT_EQ(error_of([&] { options.check(); }), "momentum must be a number from 0 to 1, not nan");
  EXPECT_TRUE(mentions(error_of([] { FitOptions{.folds_per_round = 3}.check(); }), "1, 2 or 4"));
  EXPECT_TRUE(mentions(error_of([&] { options.set("max_passes", 2.5); }), "a whole number"));
  EXPECT_TRUE(mentions(error_of([&] { options.set("passes", 2.0); }), "no option named passes"));
}

TEST(Plan, FollowsTheGapAndTheThemes) {
  const auto spectrum = [](double next) {
    return Spectrum{.eigenvalues = {4, 2, 1}, .next_eigenvalue = next};
  };
  const Plan flat = plan_for(spectrum(0.9), {});
  EXPECT_TRUE(flat.tries_background && flat.prefers_broad_anchors);
  EXPECT_FALSE(flat.clear_gap || flat.precise_recovery || flat.imputes_diagonal);
  EXPECT_FALSE(plan_for(spectrum(0.9), {.refine = false}).tries_background);
  EXPECT_FALSE(plan_for(spectrum(0.9), {}, {.all = 1}).tries_background);

  const Plan clear = plan_for(spectrum(0.5), {}, {.all = 1});
  EXPECT_TRUE(clear.clear_gap && clear.precise_recovery && clear.wide_margin);
  EXPECT_FALSE(clear.wide_gap || clear.loose_ceilings || clear.prefers_broad_anchors);

  EXPECT_TRUE(plan_for(spectrum(0.1), {}, {.all = 1}).loose_ceilings);
  EXPECT_FALSE(plan_for(spectrum(0.1), {}, {.all = 1, .narrow = 1}).loose_ceilings);
  EXPECT_TRUE(plan_for(spectrum(0.9), {}, {.all = 3}).loose_ceilings);
}

}  // namespace
}  // namespace killick::test
