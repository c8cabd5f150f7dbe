// All that the learner reads from gaps in the spectrum of the co-occurrence.
//
// With k given, a gap is a small noise ratio λ_{k+1} / λ_k. It is clear below one limit, and wide
// below a lower one. When k is to be chosen, every k is a candidate, and the first eigenvalues of
// any text fall steeply. There a gap must also stand out from the falls that follow it.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <vector>

#include "killick/options.h"
#include "killick/plan.h"

namespace killick {

/// More topics than this, if they are to be refined, never get a dimension each.
constexpr std::size_t kMostSolvedTopics = 2000;

struct Spectrum {
  std::vector<double> eigenvalues;  // One for each topic, from the largest down.
  double next_eigenvalue = 0;       // The largest that was left out.
};

/// How many of the topics are themes, and how many of those are narrow (spectral/themes.h).
struct ThemeCounts {
  std::size_t all = 0;
  std::size_t narrow = 0;
};

Plan plan_for(const Spectrum& spectrum, const FitOptions& options, const ThemeCounts& themes = {});

/// An update has no spectrum, so only its themes decide.
Plan plan_for_update(std::size_t topics, std::size_t themes);

/// Whether the second eigenvalue stands so far above the noise that the topics cannot be noise.
bool is_steep(const Spectrum& spectrum, const Tuning& tuning);

/// The numbers of topics, from `least` up, that the widest and the last outstanding gap follow.
/// Small topics make a last gap after the widest, and so may noise.
std::set<std::size_t> widest_and_last_gap(const Spectrum& spectrum, std::size_t least,
                                          const Tuning& tuning);

/// How many dimensions a start for so many topics needs, to take in all that lies before a gap, or
/// 0 if there is none. `count_above` estimates the number of eigenvalues above a level, and is
/// asked from `first_level` down. The matrix's rank is at most `most_rank`.
std::size_t dimensions_past_last_gap(const std::function<double(double)>& count_above,
                                     double first_level, std::size_t topics, std::size_t most_rank,
                                     const Tuning& tuning);

}  // namespace killick
