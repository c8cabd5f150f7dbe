// Reading and replacing a fold's expected counts; learn/refine/fold_table.h has their form, and
// refinement.h the mathematics. Only loops.cpp may include this.
#pragma once

#include "kernels/document_loops.h"

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

// One word's part of a fold's table. A packed slot starts with the counts that it keeps. It ends
// with their floor, and then a bit for each column that says whether that is kept.
struct Slot {
  static constexpr std::size_t kMarkBits = 32;
  using Marks [[gnu::may_alias]] = std::uint32_t;

  float* values;
  std::size_t size;
  std::size_t columns;
  std::size_t stride;

  Slot(const FoldRows& fold, std::size_t word)
      : values(fold.values + fold.starts[word]),
        size(fold.starts[word + 1] - fold.starts[word]),
        columns(fold.columns),
        stride(fold.stride) {}

  template <std::size_t Width>
  [[nodiscard]] bool packed() const {
    static_assert(Width * kLanes <= kMostUnpackedColumns);
    return Width == 0 && size < stride;
  }
  [[nodiscard]] std::size_t mark_words() const { return (stride + kMarkBits - 1) / kMarkBits; }
  [[nodiscard]] Marks* marks() const {
    return reinterpret_cast<Marks*>(values + size - mark_words());
  }
  [[nodiscard]] float& floor() const { return values[size - mark_words() - 1]; }
  // Packing writes whole vectors, so the widest must fit after the counts.
  [[nodiscard]] std::size_t room() const { return size - mark_words() - 1 - kWidestVector; }

  // Vector j of a row that has x in every column.
  [[nodiscard]] Floats in_columns(Floats x, std::size_t j) const {
    return lane_numbers() < static_cast<std::int32_t>(columns - (j * kLanes)) ? x : Floats{};
  }
};

// The counts in a slot, which are left in the buffer if they had to be unpacked.
template <std::size_t Width>
[[gnu::always_inline]] inline const Floats* counts_in(const Slot& slot, Floats* buffer) {
  if (!slot.packed<Width>()) return vectors(slot.values);
  const std::size_t width = vectors_in(slot.columns);
  const Slot::Marks* marks = slot.marks();
  const Floats floor = splat(slot.floor());
  const float* kept = slot.values;
  for (std::size_t j = 0; j < width; ++j) {
    const unsigned lanes =
        (marks[j * kLanes / Slot::kMarkBits] >> (j * kLanes % Slot::kMarkBits)) & kAllLanes;
    buffer[j] = unpack_lanes(kept, lanes, floor);
    kept += count_of(lanes);
  }
  buffer[width - 1] = slot.in_columns(buffer[width - 1], width - 1);
  return buffer;
}

// Chooses the counts that a packed slot keeps. It then replaces the others by their mean.
class Packing {
 public:
  Packing(const Slot& slot, Floats* counts) : slot_(slot), width_(vectors_in(slot.columns)) {
    const Floats threshold = threshold_for(counts);
    Floats dropped = {};
    std::size_t kept = 0;
    for (std::size_t j = 0; j < width_; ++j) {
      lanes_[j] = static_cast<std::uint16_t>(lanes_above(counts[j], threshold));
      kept += count_of(lanes_[j]);
      dropped += counts[j] > threshold ? Floats{} : counts[j];
    }
    const Floats floor = sum_across(dropped) / static_cast<float>(slot.columns - kept);
    for (std::size_t j = 0; j < width_; ++j) counts[j] = counts[j] > threshold ? counts[j] : floor;
    counts[width_ - 1] = slot.in_columns(counts[width_ - 1], width_ - 1);
    floor_ = floor[0];
  }

  [[nodiscard]] float floor() const { return floor_; }

  // Stores the chosen columns of any row, and the floor times the scale.
  void store(const Floats* counts, float scale) const {
    constexpr std::size_t kVectorsInMark = Slot::kMarkBits / kLanes;
    auto* kept = reinterpret_cast<std::uint32_t*>(slot_.values);
    Slot::Marks* marks = slot_.marks();
    std::uint32_t mark = 0;
    for (std::size_t j = 0; j < width_; ++j) {
      pack_lanes(bits_of(counts[j]), lanes_[j], kept);
      kept += count_of(lanes_[j]);
      const std::size_t place = j % kVectorsInMark;
      mark = (place == 0 ? 0 : mark) | (std::uint32_t{lanes_[j]} << (place * kLanes));
      marks[j / kVectorsInMark] = mark;
    }
    slot_.floor() = floor_ * scale;
  }

 private:
  // Nearly the lowest that no more counts exceed than there is room for.
  Floats threshold_for(const Floats* counts) const {
    constexpr int kHalvings = 4;
    constexpr float kRange = 256;
    Floats tokens = splat(kNearlyZero);
    for (std::size_t j = 0; j < width_; ++j) tokens += counts[j];
    // Halving the range of a float's bits halves that of its logarithm.
    Ints high = bits_of(sum_across(tokens) / static_cast<float>(slot_.room()));
    Ints low = bits_of(from_bits(high) / kRange);
    for (int round = 0; round < kHalvings; ++round) {
      const Ints middle = low + ((high - low) / 2);
      std::size_t above = 0;
      for (std::size_t j = 0; j < width_; ++j) {
        above += count_of(lanes_above(counts[j], from_bits(middle)));
      }
      const Ints fits = splat(static_cast<float>(above)) <= static_cast<float>(slot_.room());
      high = fits ? middle : high;
      low = fits ? low : middle;
    }
    return from_bits(high);
  }

  Slot slot_;
  std::size_t width_;
  float floor_;
  std::uint16_t lanes_[kMostColumns / kLanes];
};

// Those of some words that a fold has, as many as keep their rows in the cache. Listing them first
// spares a branch for each that could not be predicted, and lets a loop fetch rows ahead.
template <std::size_t Width>
struct WordList {
  static constexpr std::size_t kMost = Width > 0 ? 256 : 32;
  static constexpr std::size_t kAhead = Width > 0 ? 6 : 1;
  std::size_t words[kMost + kAhead];
  std::size_t size = 0;

  WordList(const FoldRows& fold, std::size_t first) {
    const std::size_t end = fold.words < first + kMost ? fold.words : first + kMost;
    for (std::size_t word = first; word < end; ++word) {
      words[size] = word;
      size += fold.tokens[word] > 0 ? 1 : 0;
    }
    for (std::size_t i = 0; i < kAhead; ++i) {
      words[size + i] = end + i < fold.words ? end + i : fold.words - 1;
    }
  }

  [[nodiscard]] std::size_t ahead_of(std::size_t i) const { return words[i + kAhead]; }
};

// A long whole row is left to the processor, which sees it coming.
template <std::size_t Width>
[[gnu::always_inline]] inline void prefetch_slot(const Slot& slot) {
  const std::size_t size = Width > 0 || slot.packed<Width>() ? slot.size : 0;
  for (std::size_t i = 0; i < (Width > 0 ? Width * kLanes : size); i += kWidestVector) {
    __builtin_prefetch(slot.values + (size > 0 ? i : 0));
  }
}

// The memory would stand idle while a row is worked on, so each loop over it fetches vector j of a
// later word's row as it goes.
[[gnu::always_inline]] inline void fetch_ahead(const void* row, std::size_t j) {
  __builtin_prefetch(static_cast<const Floats*>(row) + j);
}

inline void store_fold(const FoldRows& fold, const float* rows, const float* scales, float* sums) {
  const std::size_t width = vectors_in(fold.columns);
  Row<0> buffer;
  for (std::size_t word = 0; word < fold.words; ++word) {
    const Slot slot(fold, word);
    if (slot.size == 0) continue;
    Floats* counts = slot.packed<0>() ? buffer : vectors(slot.values);
    const Floats* row = vectors(rows + (word * fold.stride));
    for (std::size_t j = 0; j < width; ++j) counts[j] = row[j] * scales[word];
    if (slot.packed<0>()) Packing(slot, counts).store(counts, 1);
    for (std::size_t j = 0; j < width; ++j) vectors(sums)[j] += counts[j];
  }
}

inline void add_fold(const FoldRows& fold, float* rows) {
  Row<0> buffer;
  for (std::size_t word = 0; word < fold.words; ++word) {
    const Slot slot(fold, word);
    if (slot.size == 0) continue;
    const Floats* counts = counts_in<0>(slot, buffer);
    Floats* row = vectors(rows + (word * fold.stride));
    for (std::size_t j = 0; j < vectors_in(fold.columns); ++j) row[j] += counts[j];
  }
}

// Sets a word's counts to what the pass found, with the prior's part that the pass left out.
[[gnu::always_inline]] inline void take_fresh(const FoldExchange& e, std::size_t word,
                                              std::size_t ahead, std::size_t width,
                                              Floats* counts) {
  Words* fresh = vectors(e.fresh + (word * e.fold.stride));
  const Floats* topics = vectors(e.topics + (word * e.fold.stride));
  const float per_unit = 1 / e.units[word];
  Floats placed = {};
  Floats chance = {};
  for (std::size_t j = 0; j < width; ++j) {
    fetch_ahead(e.total + (ahead * e.fold.stride), j);
    counts[j] = __builtin_convertvector(__builtin_convertvector(fresh[j], Ints), Floats) * per_unit;
    fresh[j] = Words{};
    placed += counts[j];
    chance += topics[j] * vectors(e.prior)[j];
  }
  const Floats unplaced =
      max(e.fold.tokens[word] - sum_across(placed), Floats{}) / sum_across(chance);
  for (std::size_t j = 0; j < width; ++j) {
    fetch_ahead(e.fresh + (ahead * e.fold.stride), j);
    counts[j] += unplaced * (topics[j] * vectors(e.prior)[j]);
  }
}

// Goes from the old counts past the new ones, except in those at or below the floor, and updates
// the total. Returns the scale that brought them back to the word's tokens.
[[gnu::always_inline]] inline float overshoot(const FoldExchange& e, std::size_t word,
                                              std::size_t ahead, std::size_t width,
                                              const Floats* old, float floor, Floats* counts,
                                              Floats* fold_sums, Floats& moved) {
  Floats* total = vectors(e.total + (word * e.fold.stride));
  Floats overshot = splat(1e-30F);
  for (std::size_t j = 0; j < width; ++j) {
    fetch_ahead(e.topics + (ahead * e.fold.stride), j);
    const Floats change = counts[j] - old[j];
    counts[j] = counts[j] > floor ? max(counts[j] + (e.momentum * change), Floats{}) : counts[j];
    moved += abs(change);
    overshot += counts[j];
  }
  const Floats rescale = e.fold.tokens[word] / sum_across(overshot);
  for (std::size_t j = 0; j < width; ++j) {
    counts[j] *= rescale;
    total[j] += counts[j] - old[j];
    fold_sums[j] += counts[j];
  }
  return rescale[0];
}

template <std::size_t Width>
[[gnu::always_inline]] inline Floats replace_counts(const FoldExchange& e, std::size_t word,
                                                    std::size_t ahead, std::size_t width,
                                                    Floats* fold_sums) {
  const Slot slot(e.fold, word);
  Row<Width> counts;
  Row<Width> buffer;
  Floats moved = {};
  prefetch_slot<Width>({e.fold, ahead});
  prefetch_slot<Width>({e.next, word});
  take_fresh(e, word, ahead, width, counts);
  const Floats* old = counts_in<Width>(slot, buffer);
  if (slot.packed<Width>()) {
    // Flattening comes first, or what it takes away would count as a change in every epoch.
    const Packing packing(slot, counts);
    packing.store(counts,
                  overshoot(e, word, ahead, width, old, packing.floor(), counts, fold_sums, moved));
  } else {
    overshoot(e, word, ahead, width, old, 0, counts, fold_sums, moved);
    for (std::size_t j = 0; j < width; ++j) vectors(slot.values)[j] = counts[j];
  }
  return moved;
}

template <std::size_t Width>
[[gnu::always_inline]] inline void set_topics(const FoldExchange& e, std::size_t word,
                                              std::size_t ahead, std::size_t width) {
  prefetch_slot<Width>({e.next, ahead});
  Row<Width> buffer;
  const Slot slot(e.next, word);
  const Floats* own = slot.size > 0 ? counts_in<Width>(slot, buffer) : nullptr;
  const Floats* total = vectors(e.total + (word * e.fold.stride));
  Floats* topics = vectors(e.topics + (word * e.fold.stride));
  for (std::size_t j = 0; j < width; ++j) {
    fetch_ahead(e.total + (ahead * e.fold.stride), j);
    fetch_ahead(e.topics + (ahead * e.fold.stride), j);
    const Floats others = max(own != nullptr ? total[j] - own[j] : total[j], Floats{});
    topics[j] = (others + e.smoothing) * vectors(e.topic_scales)[j];
  }
}

inline float exchange_fold(const FoldExchange& exchange) {
  Floats moved = {};
  with_width(exchange.fold.columns, [&]<std::size_t Width> {
    const FoldExchange e = exchange;  // A local copy cannot be changed by the stores below.
    const std::size_t width = Width > 0 ? Width : vectors_in(e.fold.columns);
    Row<Width> fold_sums;
    for (std::size_t j = 0; j < width; ++j) fold_sums[j] = Floats{};
    Floats change = {};
    for (std::size_t first = 0; first < e.fold.words; first += WordList<Width>::kMost) {
      const WordList<Width> replaced(e.fold, first);
      for (std::size_t i = 0; i < replaced.size && e.fresh != nullptr; ++i) {
        change +=
            replace_counts<Width>(e, replaced.words[i], replaced.ahead_of(i), width, fold_sums);
      }
      const WordList<Width> coming(e.next, first);
      for (std::size_t i = 0; i < coming.size; ++i) {
        set_topics<Width>(e, coming.words[i], coming.ahead_of(i), width);
      }
    }
    for (std::size_t j = 0; j < width; ++j) vectors(e.fold_sums)[j] = fold_sums[j];
    moved = change;
  });
  return sum(moved);
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
