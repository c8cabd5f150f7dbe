// Into and out of a document's focus; infer/focus.h has the mathematics. Only loops.cpp may include
// this.
#pragma once

#include "kernels/document_loops.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

// Lists up to `most` topics with the largest counts, in order. Returns how many.
inline std::size_t choose_topics(const Solve& whole, std::size_t most, std::uint32_t* chosen) {
  constexpr int kHalvings = 16;
  const std::size_t width = vectors_in(whole.topics.columns);
  const Floats* expected = vectors(whole.expected);
  Floats tokens = {};
  for (std::size_t j = 0; j < width; ++j) tokens += expected[j];
  // Halving the range of a float's bits halves that of its logarithm.
  Ints high = bits_of(sum_across(tokens) + kNearlyZero);
  Ints low = bits_of(from_bits(high) * 1e-7F);
  for (int round = 0; round < kHalvings; ++round) {
    const Ints middle = low + ((high - low) / 2);
    std::size_t above = 0;
    for (std::size_t j = 0; j < width; ++j) {
      above += count_of(lanes_above(expected[j], from_bits(middle)));
    }
    (above >= most ? low : high) = middle;
    if (above == most) break;
  }
  // Topics between the two bounds tie for the last places.
  std::size_t spare = most;
  for (std::size_t j = 0; j < width; ++j) {
    spare -= count_of(lanes_above(expected[j], from_bits(high)));
  }
  std::size_t count = 0;
  for (std::size_t j = 0; j < width; ++j) {
    const unsigned sure = lanes_above(expected[j], from_bits(high));
    unsigned tied = lanes_above(expected[j], from_bits(low)) & ~sure;
    while (count_of(tied) > spare) tied &= tied - 1;
    spare -= count_of(tied);
    pack_lanes(lane_numbers() + static_cast<std::int32_t>(j * kLanes), sure | tied, chosen + count);
    count += count_of(sure | tied);
  }
  return count;
}

// The chosen topics that go from one vector of a whole row to one of a focused row.
struct Move {
  Ints from;  // For each lane of the destination, the lane of the source, or −1.
  std::size_t source;
  std::size_t destination;
};

// There are at most as many as the two rows have vectors.
using Moves = Move[2 * kMostColumns / kLanes];

inline std::size_t list_moves(const Focus& focus, Moves& moves) {
  constexpr auto kSize = static_cast<std::uint32_t>(kLanes);
  std::size_t size = 0;
  for (std::size_t j = 0; j * kLanes < focus.count; ++j) {
    const Words topics = vectors(focus.chosen)[j];
    const Ints used = lane_numbers() < static_cast<std::int32_t>(focus.count - (j * kLanes));
    const std::size_t end = focus.count < (j + 1) * kLanes ? focus.count : (j + 1) * kLanes;
    for (std::uint32_t v = topics[0] / kSize; v <= focus.chosen[end - 1] / kSize; ++v) {
      const Ints here = used & (topics / kSize == v);
      moves[size] = {
          .from = reinterpret_cast<Ints>(topics % kSize) | ~here, .source = v, .destination = j};
      size += lanes_above(from_bits(here & bits_of(splat(1))), Floats{}) != 0 ? 1 : 0;
    }
  }
  return size;
}

// Writes the focused rows of four words.
[[gnu::always_inline]] inline void focus_words(const WordGroup<4>& words, const float* totals,
                                               const Move* move, const Move* end, const Focus& f,
                                               Floats* rows) {
  const std::size_t width = f.columns / kLanes;
  Floats dots[4] = {};
  Floats picked[4] = {};
  for (std::size_t j = 0; j < width; ++j) {
    for (Floats& row : picked) row = Floats{};
    for (; move != end && move->destination == j; ++move) {
      for (std::size_t g = 0; g < 4; ++g) {
        picked[g] = move->from >= 0 ? permute(words.rows[g][move->source], move->from) : picked[g];
      }
    }
    for (std::size_t g = 0; g < 4; ++g) {
      rows[(g * width) + j] = picked[g];
      dots[g] += picked[g] * vectors(f.prior)[j];
    }
  }
  Floats chosen_parts[4];
  spread(sums(dots), chosen_parts);
  for (std::size_t g = 0; g < 4; ++g) {
    const Floats total = splat(totals[g]);
    const Floats pool = max(total - chosen_parts[g], 1e-6F * total);  // Rounding is about as large.
    rows[(g * width) + width - 1] = lane_numbers() == std::int32_t{kLanes - 1} ? pool : picked[g];
  }
}

inline void focus_document(const Document& given, const Solve& whole, Focus& focus) {
  focus.count = choose_topics(whole, focus.columns - 1, focus.chosen);
  const Document document = given;
  const Focus f = focus;
  const WordRows topics = whole.topics;
  for (std::size_t c = 0; c < f.columns; ++c) {
    f.prior[c] = c < f.count ? whole.prior[f.chosen[c]] : 0;
    f.expected[c] = c < f.count ? whole.expected[f.chosen[c]] : 0;
    if (c >= f.count) f.chosen[c] = 0;
  }
  Moves moves;
  const Move* const end = moves + list_moves(f, moves);
  for (std::size_t i = 0; i < document.size; i += 4) {
    focus_words({document, topics, i}, whole.totals + i, moves, end, f,
                vectors(f.rows + (i * f.columns)));
  }
  f.prior[f.columns - 1] = 1;
}

// Lists the terms that one word adds to a table, and returns how many. Each is rounded up to the
// least term or down to zero by a hash of its place and the document's dither.
template <std::size_t Width>
[[gnu::always_inline]] inline std::size_t list_terms(const Document& document, std::size_t i,
                                                     const float* gamma, const Focus& f,
                                                     const Scatter& s, std::uint32_t* places,
                                                     std::uint32_t* terms) {
  const std::uint32_t word = document.words[i];
  const float* row = f.rows + (i * f.columns);
  const float of_prior = gamma[f.columns - 1] / row[f.columns - 1];
  const float scale = s.factor * document.counts[i] * s.units[word];
  const auto seed = static_cast<std::uint32_t>(s.dither * 0x1p32F);
  std::size_t listed = 0;
  for (std::size_t j = 0; j < (Width > 0 ? Width : f.columns / kLanes); ++j) {
    const Floats own = vectors(gamma)[j] - (of_prior * vectors(row)[j] * vectors(f.prior)[j]);
    // The limit on topics × words keeps a place within 32 bits.
    const Words place = vectors(f.chosen)[j] + static_cast<std::uint32_t>(word * s.target_stride);
    // The set bit keeps a rounding error from ever passing for a term.
    const auto luck = reinterpret_cast<Ints>((((place * 0x9e3779b1U) + seed) >> 1U) | 0x10000U);
    const unsigned kept =
        lanes_above(own, __builtin_convertvector(luck, Floats) * (0x1p-31F * kLeastTerm));
    const Floats term = (scale * max(own, splat(kLeastTerm))) + s.dither;
    pack_lanes(reinterpret_cast<Ints>(place), kept, places + listed);
    pack_lanes(__builtin_convertvector(term, Ints), kept, terms + listed);
    listed += count_of(kept);
  }
  return listed;
}

// Listing many terms before adding any lets their cache misses overlap.
template <std::size_t Width>
void scatter_terms(const Document document, const float* responsibilities, const Focus f,
                   const Scatter s) {
  constexpr std::size_t kBatch = 512;
  std::uint32_t places[kBatch + kMostColumns + kLanes];
  std::uint32_t terms[kBatch + kMostColumns + kLanes];
  for (std::size_t i = 0; i < document.size; ++i) __builtin_prefetch(s.units + document.words[i]);
  for (std::size_t i = 0; i < document.size;) {
    std::size_t listed = 0;
    for (; i < document.size && listed < kBatch; ++i) {
      listed += list_terms<Width>(document, i, responsibilities + (i * f.columns), f, s,
                                  places + listed, terms + listed);
    }
    for (std::size_t t = 0; t < listed; ++t) __builtin_prefetch(s.target + places[t], 1);
    for (std::size_t t = 0; t < listed; ++t) s.target[places[t]] += terms[t];
  }
}

inline void scatter_focused(const Document& document, const float* responsibilities,
                            const Focus& focus, const Scatter& s) {
  with_width(focus.columns, [&]<std::size_t Width> {
    scatter_terms<Width>(document, responsibilities, focus, s);
  });
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
