// The document solver's order of sweeps; infer/document_solver.h has the mathematics. Only
// loops.cpp may include this.
#pragma once

#include "kernels/sweep_loops.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

// Calls work<the vectors in a row>() if a few such rows fit in the registers, or else work<0>().
template <std::size_t Width = kRegisters == 32 ? 8 : kLanes / 2, class Work>
void with_width(std::size_t columns, Work work) {
  if constexpr (Width > 0) {
    if (vectors_in(columns) != Width) return with_width<Width - 1>(columns, work);
  }
  work.template operator()<Width>();
}

inline void mixture_ratios(const Document& document, const WordRows& topics, const float* theta,
                           float* ratios) {
  Solve s{};
  s.topics = topics;
  with_width(topics.columns, [&]<std::size_t Width> {
    mixture_sweep<Width, Sweep::kPlain>(document, s, vectors(theta), vectors(ratios));
  });
}

inline void start_document(const Document& document, const Solve& s) {
  const Floats* prior = vectors(s.prior);
  Floats* expected = vectors(s.expected);
  const std::size_t width = vectors_in(s.topics.columns);
  prefetch_words(document, s.topics, 0, kPrefetchWords, width);
  with_width(s.topics.columns, [&]<std::size_t Width> {
    mixture_sweep<Width, Sweep::kFirst>(document, s, prior, expected);
  });
  Floats length = {};
  for (std::size_t j = 0; j < width; ++j) length += prior[j] * expected[j];
  const Floats tokens = sum_across(length) + kNearlyZero;  // Not zero, even for an empty document.
  const Floats per_token = 1.0F / tokens;
  Floats boosted = {};
  for (std::size_t j = 0; j < width; ++j) {
    const Floats ratio = expected[j] * per_token;
    expected[j] = prior[j] * ratio * ratio;
    boosted += expected[j];
  }
  const Floats rescale = tokens / (sum_across(boosted) + kNearlyZero);
  for (std::size_t j = 0; j < width; ++j) expected[j] *= rescale;
}

// One mixture sweep from the counts `from` to s.expected.
template <std::size_t Width, Sweep Kind>
void mix(const Document& document, const Solve& s, const Floats* from,
         const UpcomingRows& upcoming = {}) {
  Row<Width> theta;
  for (std::size_t j = 0; j < width_of<Width>(s.topics); ++j) {
    theta[j] = shrink(unpooled(s, j, from[j]), s.shrinkage) + vectors(s.prior)[j];
  }
  mixture_sweep<Width, Kind>(document, s, theta, vectors(s.expected), upcoming);
  for (std::size_t j = 0; j < width_of<Width>(s.topics); ++j) vectors(s.expected)[j] *= theta[j];
}

// Mixture sweeps with Nesterov's momentum, which restarts whenever it overshoots.
template <std::size_t Width>
void settle(const Document& document, const Solve& s) {
  constexpr float kSettled = 0.03F;  // A χ² distance in tokens, so long documents are held closer.
  const std::size_t width = width_of<Width>(s.topics);
  const Floats* expected = vectors(s.expected);
  Row<Width> last;
  Row<Width> ahead;
  for (std::size_t j = 0; j < width; ++j) last[j] = ahead[j] = expected[j];
  float streak = 0;
  for (int sweep = 0; sweep < s.most_settling_sweeps; ++sweep) {
    mix<Width, Sweep::kPlain>(document, s, ahead);
    Floats distance = {};
    Floats agreement = {};
    for (std::size_t j = 0; j < width; ++j) {
      const Floats step = expected[j] - ahead[j];
      const Floats moved = expected[j] - last[j];
      const Floats weight = rough_reciprocal(expected[j] + 1.0F);
      distance += ((step * step) + (moved * moved)) * weight;
      agreement += step * moved * weight;
    }
    if (sum(distance) < kSettled) return;
    streak = sum(agreement) > 0 ? streak + 1 : 0;
    for (std::size_t j = 0; j < width; ++j) {
      const Floats push = streak / (streak + 3) * (expected[j] - last[j]);
      ahead[j] = max(expected[j] + push, 0.5F * expected[j]);
      last[j] = expected[j];
    }
  }
}

// Takes the step that led from the counts `before` to s.expected once more.
template <std::size_t Width>
void repeat_step(const Solve& s, const Floats* before) {
  constexpr float kDamping = 0.1F;  // In tokens. It keeps a tiny count from leaping.
  Floats* expected = vectors(s.expected);
  Floats tokens = {};
  Floats stepped = splat(kNearlyZero);
  for (std::size_t j = 0; j < width_of<Width>(s.topics); ++j) {
    const Floats count = unpooled(s, j, expected[j]);
    expected[j] = count * (count + kDamping) * rough_reciprocal(before[j] + kDamping);
    tokens += count;
    stepped += expected[j];
  }
  const Floats rescale = sum_across(tokens) / sum_across(stepped);
  for (std::size_t j = 0; j < width_of<Width>(s.topics); ++j) expected[j] *= rescale;
}

template <std::size_t Width>
void mixture_sweeps(const Document& document, const Solve& s) {
  const Floats* expected = vectors(s.expected);
  for (int sweep = 0; sweep < s.mixture_sweeps; ++sweep) {
    const UpcomingRows upcoming = sweep < 2 ? s.upcoming[sweep] : UpcomingRows{};
    const bool last = sweep + 1 == s.mixture_sweeps;
    if (last && s.responsibilities != nullptr) {
      return mix<Width, Sweep::kLast>(document, s, expected, upcoming);
    }
    Row<Width> before;
    for (std::size_t j = 0; j < width_of<Width>(s.topics); ++j) before[j] = expected[j];
    mix<Width, Sweep::kPlain>(document, s, expected, upcoming);
    if (s.hastened && !last) repeat_step<Width>(s, before);
  }
}

inline void solve_document(const Document& document, const Solve& s) {
  with_width(s.topics.columns, [&]<std::size_t Width> {
    if (s.most_settling_sweeps > 0) settle<Width>(document, s);
    if (s.cohesion > 0) {
      product_sweep<Width>(document, s);
    } else {
      mixture_sweeps<Width>(document, s);
    }
    if (s.leave_out_sweeps == 0) return;
    // With fewer runs than about five, a sweep would get less far.
    const std::size_t run = 1 + (document.size / 5);
    if (document.size < kShortDocument) {
      leave_out_sweeps<Width, 1>(document, s, run);
    } else {
      leave_out_sweeps<Width, 4>(document, s, run);
    }
  });
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
