// One sweep of the document solver; infer/document_solver.h has the mathematics. Only loops.cpp may
// include this.
//
// Each word needs a sum over topics before it can go on, so words go four at a time to hide the
// wait. Width, unless zero, is the number of vectors in a row, which then stays in registers.
#pragma once

#include "kernels/product_loops.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

template <std::size_t Width>
using Row = Floats[Width > 0 ? Width : kMostColumns / kLanes];

template <std::size_t Width>
std::size_t width_of(const WordRows& table) {
  return Width > 0 ? Width : vectors_in(table.columns);
}

inline Floats shrink(Floats count, float shrinkage) {
  // In this form of m² / (m + s), the rough reciprocal costs a large count no precision.
  return count - (shrinkage * count * rough_reciprocal(count + shrinkage));
}

/// Vector j of the counts, with zero for the pooled topics.
inline Floats unpooled(const Solve& s, std::size_t j, Floats counts) {
  const auto own = static_cast<std::int32_t>(s.topics.columns - (s.pooled ? 1 : 0) - (j * kLanes));
  return lane_numbers() < own ? counts : Floats{};
}

/// Past the document's end, the last word repeats with a count of zero.
template <std::size_t Size>
struct WordGroup {
  const Floats* rows[Size];
  float counts[Size];

  [[gnu::always_inline]] WordGroup(const Document& document, const WordRows& table,
                                   std::size_t first) {
    const bool whole = first + Size <= document.size;
    for (std::size_t g = 0; g < Size; ++g) {
      const bool real = whole || first + g < document.size;
      rows[g] = row_of(table, document.words[real ? first + g : document.size - 1]);
      counts[g] = real ? document.counts[first + g] : 0;
    }
  }
};

[[gnu::always_inline]] inline void prefetch_words(const Document& document, const WordRows& table,
                                                  std::size_t first, std::size_t count,
                                                  std::size_t width) {
  for (std::size_t i = first; i < first + count && i < document.size; ++i) {
    prefetch_row(row_of(table, document.words[i]), width * kLanes);
  }
}

// Fetches the rows of four words as far as the second cache, where they displace no work in hand.
[[gnu::always_inline]] inline void prefetch_upcoming(const UpcomingRows& rows, std::size_t first) {
  for (std::size_t i = first; i < first + 4 && i < rows.size; ++i) {
    const char* row = static_cast<const char*>(rows.table) + (rows.words[i] * rows.row_bytes);
    for (std::size_t byte = 0; byte < rows.row_bytes; byte += 64) {
      __builtin_prefetch(row + byte, 0, 2);
    }
  }
}

enum class Sweep : std::uint8_t {
  kFirst,  // Fetches the rows, and leaves each word's A_w · θ in `totals`.
  kPlain,
  kLast,  // Writes γ.
};

// Sets `out` to Σ count · A_w / (A_w · θ). Times θ, these ratios are the expected counts.
template <std::size_t Width, Sweep Kind>
[[gnu::noinline]] void mixture_sweep(const Document document, const Solve& s, const Floats* given,
                                     Floats* out, const UpcomingRows upcoming = {}) {
  const WordRows topics = s.topics;
  float* const kept = Kind == Sweep::kFirst ? s.totals : s.responsibilities;
  const std::size_t width = width_of<Width>(topics);
  Row<Width> theta;
  Row<Width> ratios;
  for (std::size_t j = 0; j < width; ++j) {
    theta[j] = given[j];
    ratios[j] = Floats{};
  }
  for (std::size_t i = 0; i < document.size; i += 4) {
    if constexpr (Kind == Sweep::kFirst) {
      prefetch_words(document, topics, i + kPrefetchWords, 4, width);
    } else {
      prefetch_upcoming(upcoming, i);
    }
    const WordGroup<4> words(document, topics, i);
    Floats dots[4] = {};
    for (std::size_t j = 0; j < width; ++j) {
      for (std::size_t g = 0; g < 4; ++g) dots[g] += words.rows[g][j] * theta[j];
    }
    const Floats totals = sums(dots);
    if constexpr (Kind == Sweep::kFirst) __builtin_memcpy(kept + i, &totals, 4 * sizeof(float));
    Floats scales[4];
    spread(1.0F / totals, scales);
    Floats weights[4];
    for (std::size_t g = 0; g < 4; ++g) weights[g] = scales[g] * words.counts[g];
    for (std::size_t j = 0; j < width; ++j) {
      Floats ratio = ratios[j];
      for (std::size_t g = 0; g < 4; ++g) {
        const Floats row = words.rows[g][j];
        ratio += weights[g] * row;
        if constexpr (Kind == Sweep::kLast) {
          vectors(kept + ((i + g) * topics.stride))[j] = row * scales[g] * theta[j];
        }
      }
      ratios[j] = ratio;
    }
  }
  for (std::size_t j = 0; j < width; ++j) out[j] = ratios[j];
}

inline Floats* gamma_of(const Solve& s, std::size_t word) {
  return vectors(s.responsibilities + (word * s.topics.stride));
}

// Sets `product` to a multiple of α times all the words' factors, and each row of γ to A_w without
// one token's part of that.
template <std::size_t Width>
[[gnu::always_inline]] inline void multiply_factors(const Document& document, const Solve& s,
                                                    Floats* product) {
  // Within these limits, four factors neither overflow nor reach the slow subnormal numbers.
  constexpr float kLargestFactor = 1e6F;
  constexpr float kLeastProduct = 1e-12F;
  const std::size_t width = width_of<Width>(s.topics);
  for (std::size_t j = 0; j < width; ++j) product[j] = vectors(s.prior)[j];
  for (std::size_t i = 0; i < document.size; i += 4) {
    const WordGroup<4> words(document, s.topics, i);
    for (std::size_t g = 0; g < 4; ++g) {
      const float scale = s.cohesion / s.totals[i + g];
      const float others = words.counts[g] > 1 ? words.counts[g] - 1 : 0;
      for (std::size_t j = 0; j < width; ++j) {
        const Floats ratio = unpooled(s, j, words.rows[g][j]) * scale;
        const Floats factor = min(1.0F + (words.counts[g] * ratio), splat(kLargestFactor));
        product[j] *= factor;
        gamma_of(s, i + g)[j] =
            words.rows[g][j] * min(1.0F + (others * ratio), factor) * rough_reciprocal(factor);
      }
    }
    Floats all = {};
    for (std::size_t j = 0; j < width; ++j) all += product[j];
    const Floats rescale = rough_reciprocal(sum_across(all));
    for (std::size_t j = 0; j < width; ++j) {
      product[j] = max(product[j] * rescale, splat(kLeastProduct));
    }
  }
}

// Sets γ and n from the totals alone.
template <std::size_t Width>
[[gnu::noinline]] void product_sweep(const Document document, const Solve s) {
  const std::size_t width = width_of<Width>(s.topics);
  Row<Width> product;
  Row<Width> expected;
  multiply_factors<Width>(document, s, product);
  for (std::size_t j = 0; j < width; ++j) expected[j] = Floats{};
  for (std::size_t i = 0; i < document.size; i += 4) {
    const WordGroup<4> words(document, s.topics, i);
    Floats dots[4] = {};
    for (std::size_t j = 0; j < width; ++j) {
      for (std::size_t g = 0; g < 4; ++g) dots[g] += gamma_of(s, i + g)[j] * product[j];
    }
    Floats scales[4];
    spread(1.0F / sums(dots), scales);
    for (std::size_t j = 0; j < width; ++j) {
      for (std::size_t g = 0; g < 4; ++g) {
        gamma_of(s, i + g)[j] *= product[j] * scales[g];
        expected[j] += words.counts[g] * gamma_of(s, i + g)[j];
      }
    }
  }
  for (std::size_t j = 0; j < width; ++j) vectors(s.expected)[j] = expected[j];
}

// Updates some words' γ given the counts `seen`, and adds the change to `expected`.
template <std::size_t Width, std::size_t Size>
[[gnu::always_inline]] inline void leave_out_words(const Document& document, const Solve& s,
                                                   std::size_t first, const Floats* seen,
                                                   Floats* expected) {
  const std::size_t width = width_of<Width>(s.topics);
  const WordGroup<Size> words(document, s.topics, first);
  Floats* gammas[Size];
  Floats tokens[Size];
  Row<Width> weights[Size];
  Floats dots[Size] = {};
  for (std::size_t g = 0; g < Size; ++g) {
    gammas[g] = gamma_of(s, first + g);
    tokens[g] = min(splat(words.counts[g]), splat(1));
  }
  for (std::size_t j = 0; j < width; ++j) {
    for (std::size_t g = 0; g < Size; ++g) {
      const Floats others = max(seen[j] - (tokens[g] * gammas[g][j]), Floats{});
      weights[g][j] = words.rows[g][j] * (shrink(others, s.shrinkage) + vectors(s.prior)[j]);
      dots[g] = j == 0 ? weights[g][j] : dots[g] + weights[g][j];
    }
  }
  Floats scales[Size];
  if constexpr (Size == 4) {
    spread(1.0F / sums(dots), scales);
  } else {
    for (std::size_t g = 0; g < Size; ++g) scales[g] = 1.0F / sum_across(dots[g]);
  }
  for (std::size_t j = 0; j < width; ++j) {
    Floats all = expected[j];
    for (std::size_t g = 0; g < Size; ++g) {
      const Floats gamma = weights[g][j] * scales[g];
      all += words.counts[g] * (gamma - gammas[g][j]);
      gammas[g][j] = gamma;
    }
    expected[j] = all;
  }
}

// The words of a run do not see each other's updates, so the processor can overlap their work.
template <std::size_t Width, std::size_t Size>
[[gnu::noinline]] void leave_out_sweeps(const Document document, const Solve s, std::size_t run) {
  const std::size_t width = width_of<Width>(s.topics);
  Row<Width> expected;
  Row<Width> seen;
  for (std::size_t j = 0; j < width; ++j) expected[j] = vectors(s.expected)[j];
  for (int sweep = 0; sweep < s.leave_out_sweeps; ++sweep) {
    for (std::size_t i = 0; i < document.size;) {
      for (std::size_t j = 0; j < width; ++j) seen[j] = unpooled(s, j, expected[j]);
      for (const std::size_t end = i + run; i < end && i < document.size; i += Size) {
        leave_out_words<Width, Size>(document, s, i, seen, expected);
      }
    }
  }
  for (std::size_t j = 0; j < width; ++j) vectors(s.expected)[j] = max(expected[j], Floats{});
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
