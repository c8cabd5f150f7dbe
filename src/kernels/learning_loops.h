// The element-wise steps of recovery and refinement. Only loops.cpp may include this.
#pragma once

#include "kernels/document_loops.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

// Shared says that all words have one source row.
template <std::size_t Width, bool Shared>
void scatter_rows(const Document document, const Scatter s) {
  const std::size_t width = Width > 0 ? Width : vectors_in(s.columns);
  Row<Width> shared;
  Row<Width> dithers;
  for (std::size_t j = 0; j < width && Shared; ++j) {
    shared[j] = s.factor * vectors(s.source)[j];
    dithers[j] = with_sign_of(splat(s.dither), shared[j]);
  }
  for (std::size_t i = 0; i < document.size; ++i) {
    if (Width != 1 && i + kPrefetchWords < document.size) {
      prefetch_row(s.target + (document.words[i + kPrefetchWords] * s.target_stride),
                   width * kLanes);
    }
    const std::size_t word = document.words[i];
    const float scale = (Shared ? 1 : s.factor) * document.counts[i] * s.units[word];
    const Floats* source = vectors(s.source + (i * s.source_stride));
    Words* target = vectors(s.target + (word * s.target_stride));
    for (std::size_t j = 0; j < width; ++j) {
      const Floats term =
          Shared ? (scale * shared[j]) + dithers[j] : (scale * source[j]) + s.dither;
      target[j] += reinterpret_cast<Words>(__builtin_convertvector(term, Ints));
    }
  }
}

inline void scatter(const Document& document, const Scatter& s) {
  with_width(s.columns, [&]<std::size_t Width> {
    (s.source_stride == 0 ? scatter_rows<Width, true> : scatter_rows<Width, false>)(document, s);
  });
}

inline Floats expected_tables(Floats count, Floats present, Floats prior) {
  const Floats if_present = max(count / max(present, splat(kNearlyZero)), splat(1));
  return present * (1.0F + (prior * log((if_present + prior - 0.5F) / (prior + 0.5F))));
}

inline void document_tables(const Document& document, const Solve& s, float* tables) {
  with_width(s.topics.columns, [&]<std::size_t Width> {
    const std::size_t width = width_of<Width>(s.topics);
    Row<Width> absent;
    for (std::size_t j = 0; j < width; ++j) absent[j] = splat(1);
    // Words go in pairs, which halves the chain of products that must wait for one another.
    for (std::size_t i = 0; i < document.size; i += 2) {
      const bool paired = i + 1 < document.size;
      const Floats* first = gamma_of(s, i);
      const Floats* second = paired ? gamma_of(s, i + 1) : first;
      const float second_count = paired ? document.counts[i + 1] : 0;
      for (std::size_t j = 0; j < width; ++j) {
        const Floats both = max(1.0F - (document.counts[i] * first[j]), Floats{}) *
                            (1.0F - (second_count * second[j]));
        // The floor keeps a long product from reaching the slow subnormal numbers.
        absent[j] = max(absent[j] * both, splat(1e-9F));
      }
    }
    for (std::size_t j = 0; j < width; ++j) {
      vectors(tables)[j] =
          expected_tables(vectors(s.expected)[j], 1.0F - absent[j], vectors(s.prior)[j]);
    }
  });
}

inline void add_steps(const float* values, std::size_t size, double factor, std::int64_t* sums) {
  // Added to this, a small number has its whole part in the low bits, with no conversion.
  constexpr double kShift = 0x1.8p52;
  for (std::size_t j = 0; j < size; ++j) {
    sums[j] += __builtin_bit_cast(std::int64_t, (factor * values[j]) + kShift) -
               __builtin_bit_cast(std::int64_t, kShift);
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
