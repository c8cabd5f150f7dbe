// The element-wise steps of recovery and refinement. Only loops.cpp may include this.
#pragma once

#include "kernels/product_loops.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

inline Floats expected_tables(Floats count, Floats present, Floats prior) {
  const Floats if_present = max(count / max(present, splat(1e-20F)), splat(1));
  return present * (1.0F + (prior * log((if_present + prior - 0.5F) / (prior + 0.5F))));
}

inline void document_tables(const Document& document, const Solve& s, float* tables) {
  const std::size_t width = vectors_in(s.topics.columns);
  Floats* present = vectors(tables);
  for (std::size_t j = 0; j < width; ++j) present[j] = Floats{};
  for (std::size_t i = 0; i < document.size; ++i) {
    const Floats* gamma = vectors(s.responsibilities + (i * s.topics.stride));
    const float count = document.counts[i];
    for (std::size_t j = 0; j < width; ++j) {
      present[j] += min(count * gamma[j], splat(1)) * (1.0F - present[j]);
    }
  }
  for (std::size_t j = 0; j < width; ++j) {
    present[j] = expected_tables(vectors(s.expected)[j], present[j], vectors(s.prior)[j]);
  }
}

inline float word_tables(const WordRows& table, std::size_t rows, float smoothing) {
  Floats tables = {};
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < vectors_in(table.columns); ++j) {
      const Floats count = max(row_of(table, i)[j], Floats{});
      const Floats n = min(count, splat(100));
      const Floats exp_less_one = n * (1.0F + (n * (0.5F + (n * (1.0F / 6)))));
      tables += expected_tables(count, exp_less_one / (1.0F + exp_less_one), splat(smoothing));
    }
  }
  return sum(tables);
}

inline Floats replace_counts(const FoldExchange& e, std::size_t word) {
  const std::size_t width = vectors_in(e.columns);
  Words* fresh = vectors(e.fresh + (word * e.stride));
  Floats* fold = vectors(e.fold + (word * e.stride));
  Floats* total = vectors(e.total + (word * e.stride));
  const float per_unit = 1 / e.units[word];
  Floats moved = {};
  Floats tokens = {};
  Floats overshot = {};
  for (std::size_t j = 0; j < width; ++j) {
    const Floats count =
        __builtin_convertvector(__builtin_convertvector(fresh[j], Ints), Floats) * per_unit;
    const Floats change = count - fold[j];
    const Floats ahead = max(count + (e.momentum * change), Floats{});
    moved += abs(change);
    tokens += count;
    overshot += ahead;
    total[j] -= fold[j];
    fold[j] = ahead;
    fresh[j] = Words{};
  }
  const float rescale = sum(overshot) > 0 ? sum(tokens) / sum(overshot) : 0;
  for (std::size_t j = 0; j < width; ++j) {
    const Floats count = fold[j] * rescale;
    fold[j] = count;
    total[j] += count;
    vectors(e.fold_sums)[j] += count;
  }
  return moved;
}

inline float exchange_fold(const FoldExchange& exchange) {
  const FoldExchange e = exchange;  // A local copy cannot be changed by the stores below.
  Floats moved = {};
  for (std::size_t word = 0; word < e.words; ++word) {
    if ((e.folds_of_word[word] & e.fold_bit) != 0) moved += replace_counts(e, word);
    if ((e.folds_of_word[word] & e.next_bit) == 0) continue;
    const std::size_t row = word * e.stride;
    for (std::size_t j = 0; j < vectors_in(e.columns); ++j) {
      const Floats others = max(vectors(e.total + row)[j] - vectors(e.next + row)[j], Floats{});
      vectors(e.topics + row)[j] = (others + e.smoothing) * vectors(e.topic_scales)[j];
    }
  }
  return sum(moved);
}

inline float simplex_step(const SimplexStep& step) {
  constexpr float kRelaxation = 1.6F;
  const SimplexStep s = step;
  Floats worst = {};
  for (std::size_t j = 0; j < s.size / kLanes; ++j) {
    const Floats x = vectors(s.solution)[j];
    const Floats old = vectors(s.feasible)[j];
    const Floats shifted = old + (kRelaxation * (x - old)) + vectors(s.dual)[j];
    const Floats z = max(shifted, Floats{});
    worst = max(worst, max(abs(x - z), abs(z - old)));
    vectors(s.feasible)[j] = z;
    vectors(s.dual)[j] = shifted - z;
    vectors(s.target)[j] = z + z - shifted;
    vectors(s.solution)[j] = vectors(s.offset)[j];
  }
  float largest = 0;
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    largest = worst[lane] > largest ? worst[lane] : largest;
  return largest;
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
