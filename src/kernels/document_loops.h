// The document solver's sweeps; infer/document_solver.h has the mathematics. Only loops.cpp may
// include this.
//
// Each word needs a sum over topics before it can go on, so words go four at a time to hide the
// wait.
#pragma once

#include "kernels/product_loops.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

inline Floats shrink(Floats count, float shrinkage) {
  // In this form of m² / (m + s), the rough reciprocal costs a large count no precision.
  return count - (shrinkage * count * rough_reciprocal(count + shrinkage));
}

template <std::size_t Group>
Four reciprocal_sums(const Floats (&terms)[Group]) {
  if constexpr (Group == 4) {
    return 1.0F / sums(terms[0], terms[1], terms[2], terms[3]);
  } else {
    return Four{1.0F / sum(terms[0])};
  }
}

// Adds Σ count · A_w / (A_w · θ) to `ratios`, and with Keep writes γ_w.
template <std::size_t Group, bool Keep>
[[gnu::always_inline]] inline void mix_words(const Document& document, const Solve& s,
                                             std::size_t first, const Floats* theta,
                                             Floats* ratios) {
  const std::size_t width = vectors_in(s.topics.columns);
  const Floats* rows[Group];
  Floats dots[Group] = {};
  for (std::size_t g = 0; g < Group; ++g) rows[g] = row_of(s.topics, document.words[first + g]);
  for (std::size_t j = 0; j < width; ++j) {
    for (std::size_t g = 0; g < Group; ++g) dots[g] += rows[g][j] * theta[j];
  }
  const Four scales = reciprocal_sums(dots);
  float weights[Group];
  for (std::size_t g = 0; g < Group; ++g) weights[g] = scales[g] * document.counts[first + g];
  for (std::size_t j = 0; j < width; ++j) {
    Floats ratio = ratios[j];
    for (std::size_t g = 0; g < Group; ++g) {
      const Floats row = rows[g][j];
      ratio += weights[g] * row;
      if constexpr (Keep) {
        vectors(s.responsibilities + ((first + g) * s.topics.stride))[j] =
            row * scales[g] * theta[j];
      }
    }
    ratios[j] = ratio;
  }
}

// Leaves the ratios in s.expected; times θ they are the expected counts.
template <bool Keep>
void mixture_sweep(const Document document, const Solve s, const Floats* theta, bool cold) {
  Floats* ratios = vectors(s.expected);
  for (std::size_t j = 0; j < vectors_in(s.topics.columns); ++j) ratios[j] = Floats{};
  std::size_t i = 0;
  for (; i + 4 <= document.size; i += 4) {
    for (std::size_t g = i + kPrefetchWords; cold && g < i + kPrefetchWords + 4; ++g) {
      if (g < document.size) prefetch_row(row_of(s.topics, document.words[g]), s.topics.columns);
    }
    mix_words<4, Keep>(document, s, i, theta, ratios);
  }
  for (; i < document.size; ++i) mix_words<1, Keep>(document, s, i, theta, ratios);
}

template <std::size_t Group>
[[gnu::always_inline]] inline void leave_out_words(const Document& document, const Solve& s,
                                                   std::size_t first) {
  const std::size_t width = vectors_in(s.topics.columns);
  Floats* expected = vectors(s.expected);
  const Floats* rows[Group];
  Floats* gammas[Group];
  float counts[Group];
  float tokens[Group];
  Floats dots[Group] = {};
  for (std::size_t g = 0; g < Group; ++g) {
    rows[g] = row_of(s.topics, document.words[first + g]);
    gammas[g] = vectors(s.responsibilities + ((first + g) * s.topics.stride));
    counts[g] = document.counts[first + g];
    tokens[g] = counts[g] < 1 ? counts[g] : 1;
  }
  for (std::size_t j = 0; j < width; ++j) {
    const Floats all = expected[j];
    const Floats prior = vectors(s.prior)[j];
    Floats rest = all;
    for (std::size_t g = 0; g < Group; ++g) {
      const Floats gamma = gammas[g][j];
      const Floats others = max(all - (tokens[g] * gamma), Floats{});
      const Floats weight = rows[g][j] * (shrink(others, s.shrinkage) + prior);
      rest -= counts[g] * gamma;
      gammas[g][j] = weight;
      dots[g] += weight;
    }
    expected[j] = rest;
  }
  const Four scales = reciprocal_sums(dots);
  for (std::size_t j = 0; j < width; ++j) {
    Floats all = expected[j];
    for (std::size_t g = 0; g < Group; ++g) {
      const Floats gamma = gammas[g][j] * scales[g];
      gammas[g][j] = gamma;
      all += counts[g] * gamma;
    }
    expected[j] = all;
  }
}

inline void leave_out_sweep(const Document document, const Solve s) {
  // Words of a group do not see each other's update, which would slow a short document down.
  std::size_t i = 0;
  if (document.size >= kShortDocument) {
    for (; i + 4 <= document.size; i += 4) leave_out_words<4>(document, s, i);
  }
  for (; i < document.size; ++i) leave_out_words<1>(document, s, i);
}

inline void mixture_ratios(const Document& document, const WordRows& topics, const float* theta,
                           float* ratios) {
  Solve s{};
  s.topics = topics;
  s.expected = ratios;
  mixture_sweep<false>(document, s, vectors(theta), false);
}

// Mixture sweeps with Nesterov's momentum, which restarts whenever it overshoots.
inline void settle(const Document& document, const Solve& s) {
  constexpr float kSettled = 0.03F;  // A χ² distance in tokens, so long documents are held closer.
  const std::size_t width = vectors_in(s.topics.columns);
  Floats* expected = vectors(s.expected);
  Floats* theta = vectors(s.scratch);
  Floats* last = vectors(s.scratch + s.topics.stride);
  Floats* ahead = vectors(s.scratch + (2 * s.topics.stride));
  for (std::size_t j = 0; j < width; ++j) last[j] = ahead[j] = expected[j];
  float streak = 0;
  for (int sweep = 0; sweep < s.most_settling_sweeps; ++sweep) {
    for (std::size_t j = 0; j < width; ++j)
      theta[j] = shrink(ahead[j], s.shrinkage) + vectors(s.prior)[j];
    mixture_sweep<false>(document, s, theta, false);
    Floats distance = {};
    Floats agreement = {};
    for (std::size_t j = 0; j < width; ++j) {
      expected[j] *= theta[j];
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

inline void solve_document(const Document& document, const Solve& s) {
  const std::size_t width = vectors_in(s.topics.columns);
  const Floats* prior = vectors(s.prior);
  Floats* expected = vectors(s.expected);
  Floats* theta = vectors(s.scratch);
  for (std::size_t i = 0; i < kPrefetchWords && i < document.size; ++i) {
    prefetch_row(row_of(s.topics, document.words[i]), s.topics.columns);
  }

  mixture_sweep<false>(document, s, prior, true);
  Floats length = {};
  Floats boosted = {};
  for (std::size_t j = 0; j < width; ++j) length += prior[j] * expected[j];
  const float tokens = sum(length) + 1e-20F;  // Not zero, even for an empty document.
  const float per_token = 1 / tokens;
  for (std::size_t j = 0; j < width; ++j) {
    const Floats ratio = expected[j] * per_token;
    expected[j] = prior[j] * ratio * ratio;
    boosted += expected[j];
  }
  const float rescale = tokens / (sum(boosted) + 1e-20F);
  for (std::size_t j = 0; j < width; ++j) expected[j] *= rescale;

  if (s.most_settling_sweeps > 0) settle(document, s);
  for (int sweep = 1; sweep <= s.mixture_sweeps; ++sweep) {
    for (std::size_t j = 0; j < width; ++j) theta[j] = shrink(expected[j], s.shrinkage) + prior[j];
    if (sweep < s.mixture_sweeps || s.leave_out_sweeps == 0) {
      mixture_sweep<false>(document, s, theta, false);
    } else {
      mixture_sweep<true>(document, s, theta, false);
    }
    for (std::size_t j = 0; j < width; ++j) expected[j] *= theta[j];
  }
  for (int sweep = 0; sweep < s.leave_out_sweeps; ++sweep) leave_out_sweep(document, s);
  for (std::size_t j = 0; j < width; ++j) expected[j] = max(expected[j], Floats{});
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
