#include "learn/plan.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "learn/spectral/eigensolver.h"

namespace killick {

Plan plan_for(const Spectrum& spectrum, const FitOptions& options, const ThemeCounts& themes) {
  const Tuning& tuning = options.tuning;
  const std::size_t topics = spectrum.eigenvalues.size();
  Plan plan;
  if (spectrum.eigenvalues.back() > 0) {
    plan.noise_ratio = std::max(spectrum.next_eigenvalue, 0.0) / spectrum.eigenvalues.back();
  }
  plan.clear_gap = plan.noise_ratio < tuning.clear_gap;
  plan.wide_gap = plan.noise_ratio < tuning.wide_gap;

  // With a clear gap the anchor topics can be nearly exact, so their bias is worth removing.
  plan.tolerates_repeats = plan.clear_gap;
  plan.imputes_diagonal = plan.clear_gap;
  plan.precise_recovery = plan.clear_gap;
  plan.wide_margin = plan.clear_gap;

  // Without one, many sets of k topics fit alike, and the aim is the most useful of them.
  plan.prefers_broad_anchors = !plan.clear_gap;
  const bool few_topics = topics > 1 && topics <= tuning.max_topics_for_background;
  plan.tries_background = !plan.clear_gap && options.refine && few_topics && themes.all == 0;

  // Every subject has a topic if the gap is wide, unless a narrow theme took a subject's place. So
  // it has if all topics are themes, for those that left one out would have a spare beside them.
  const bool gap_covers_subjects = plan.wide_gap && themes.narrow == 0;
  plan.loose_ceilings = themes.all == topics || (themes.all > 0 && gap_covers_subjects);
  return plan;
}

Plan plan_for_update(std::size_t topics, std::size_t themes) {
  return {.loose_ceilings = themes == topics};
}

bool is_steep(const Spectrum& spectrum, const Tuning& tuning) {
  return spectrum.eigenvalues.size() == 1 ||
         spectrum.eigenvalues[1] >= tuning.steep_spectrum * spectrum.next_eigenvalue;
}

std::set<std::size_t> widest_and_last_gap(const Spectrum& spectrum, std::size_t least,
                                          const Tuning& tuning) {
  constexpr std::size_t kFewestFallsForAMean = 3;
  auto values = spectrum.eigenvalues;
  values.push_back(std::max(spectrum.next_eigenvalue, Eigenpairs::kLeastNoise));
  std::vector<std::pair<double, std::size_t>> gaps;
  for (std::size_t k = std::max<std::size_t>(least, 2); k < values.size(); ++k) {
    const std::size_t following = std::min(values.size() - 1 - k, tuning.gap_following_values);
    double usual_fall = tuning.min_gap_fall;
    if (following >= kFewestFallsForAMean) {
      usual_fall = std::log(values[k] / values[k + following]) / static_cast<double>(following);
    }
    const double fall = std::log(values[k - 1] / values[k]);
    if (fall > tuning.min_gap_fall && fall > tuning.gap_times_usual_fall * usual_fall) {
      gaps.emplace_back(fall, k);
    }
  }
  if (gaps.empty()) return {};
  const std::size_t widest = std::ranges::max(gaps).second;
  const std::size_t last = gaps.back().second;
  return {widest, last};
}

std::size_t dimensions_past_last_gap(const std::function<double(double)>& count_above,
                                     double first_level, std::size_t topics, std::size_t most_rank,
                                     const Tuning& tuning) {
  constexpr double kLevelStep = 0.97;
  constexpr int kLevels = 100;         // The counts cannot resolve levels any nearer to zero.
  constexpr double kCountError = 0.1;  // Several standard errors.
  constexpr double kEmpty = 0.05;      // Text has over a quarter more eigenvalues in such a band.
  // Every spectrum thins out toward the end of its rank, which says nothing about topics.
  const double most = std::min(2 * static_cast<double>(topics), static_cast<double>(most_rank) / 3);
  double last_gap = 0;
  for (int step = 0; step < kLevels; ++step) {
    const double level = first_level * std::pow(kLevelStep, step);
    const double above = count_above(level);
    if (above > most) break;
    const double within = count_above(tuning.clear_gap * level) - above;
    if (within < kEmpty * above) last_gap = above;
  }
  return std::min(topics, static_cast<std::size_t>((1 + kCountError) * last_gap));
}

}  // namespace killick
