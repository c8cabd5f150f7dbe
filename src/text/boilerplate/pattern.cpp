#include "text/boilerplate/pattern.h"

#include <algorithm>
#include <array>

namespace killick::boilerplate {
namespace {

// One occurrence in twenty may differ at a word, and one in ten may have a slot that is too long.
constexpr std::size_t kOccurrencesForEachOddWord = 20;
constexpr std::size_t kOccurrencesForEachOddSlot = 10;

// Moves one end of all the occurrences outwards, and drops those that differ.
class Walk {
 public:
  using Occurrence = Pattern::Occurrence;

  Walk(const SampleText& text, const WordCounts& counts, std::vector<Occurrence>& occurrences,
       bool forwards)
      : text_(text), counts_(counts), occurrences_(occurrences), forwards_(forwards) {}

  // The codes that it passed, from the inside out.
  std::vector<Code> run() {
    std::vector<Code> codes;
    while (is_word(beyond(occurrences_.front(), 0)) && (fixed_word(codes) || slot(codes))) {
    }
    return codes;
  }

 private:
  // Gives kCut past the edge of the document.
  [[nodiscard]] Code beyond(const Occurrence& one, std::size_t away) const {
    Place place = forwards_ ? one.last : one.first;
    for (; away > 0; --away) {
      if (!is_word(text_.words[place])) return kCut;
      place = forwards_ ? place + 1 : place - 1;
    }
    return text_.words[place];
  }

  // `distance` says how far an occurrence would move, or 0 if it differs.
  template <class Distance>
  bool move_if_agreed(std::size_t occurrences_for_each_odd, Distance distance) {
    std::size_t allowed = occurrences_.size() / occurrences_for_each_odd;
    for (const Occurrence& one : occurrences_) {
      if (distance(one) == 0 && allowed-- == 0) return false;
    }
    std::size_t kept = 0;
    for (Occurrence one : occurrences_) {
      const auto away = static_cast<Place>(distance(one));
      if (forwards_) {
        one.last += away;
      } else {
        one.first -= away;
      }
      if (away > 0) occurrences_[kept++] = one;
    }
    occurrences_.resize(kept);
    return true;
  }

  // What nearly all occurrences have, one of a few will have.
  template <class Try>
  bool with_some_example(Try attempt) {
    const std::size_t last = occurrences_.size() - 1;
    return std::ranges::any_of(std::array{std::size_t{0}, last / 3, 2 * last / 3, last},
                               [&](std::size_t i) { return attempt(Occurrence(occurrences_[i])); });
  }

  bool fixed_word(std::vector<Code>& codes) {
    return with_some_example([&](const Occurrence& example) {
      const Code word = beyond(example, 1);
      const auto distance = [&](const Occurrence& one) { return beyond(one, 1) == word ? 1 : 0; };
      if (word == kCut || !move_if_agreed(kOccurrencesForEachOddWord, distance)) return false;
      codes.push_back(word);
      return true;
    });
  }

  // A slot ends at the edge, at two given words, or at one that is seldom found elsewhere.
  bool slot(std::vector<Code>& codes) {
    constexpr std::size_t kFarthest = Pattern::kLongestSlot + 1;
    return with_some_example([&](const Occurrence& example) {
      for (std::size_t far = 1; far <= kFarthest && beyond(example, far) != kCut; ++far) {
        const Code word = beyond(example, far);
        const Code next = beyond(example, far + 1);
        const bool suffices = !is_word(word) || 2 * counts_.tokens(word) <= 3 * occurrences_.size();
        const auto distance = [&](const Occurrence& one) -> std::size_t {
          for (std::size_t away = 1; away <= kFarthest; ++away) {
            if (beyond(one, away) == word && (suffices || beyond(one, away + 1) == next)) {
              return away;
            }
          }
          return 0;
        };
        if (!move_if_agreed(kOccurrencesForEachOddSlot, distance)) continue;
        codes.insert(codes.end(), {Pattern::kSlot, word});
        return true;
      }
      return false;
    });
  }

  const SampleText& text_;
  const WordCounts& counts_;
  std::vector<Occurrence>& occurrences_;
  bool forwards_;
};

// The most words that the codes can stand for.
std::size_t longest(std::span<const Code> codes) {
  return codes.size() + (std::ranges::count(codes, Pattern::kSlot) * (Pattern::kLongestSlot - 1));
}

}  // namespace

std::size_t Pattern::fixed_words() const { return std::ranges::count_if(codes, is_word); }

std::size_t Pattern::slots() const { return std::ranges::count(codes, kSlot); }

Boilerplate Pattern::hashed() const {
  // A word that is misspelt or broken in two does not part a match.
  constexpr std::size_t kLeastReach = 2;
  Boilerplate passage;
  passage.words = fixed_words();
  passage.reach = kLeastReach;
  const std::span<const Code> all = codes;
  std::size_t covered = 0;
  for (std::size_t i = 0; i + kShingleWords <= all.size(); ++i) {
    if (std::ranges::count(all.subspan(i, kShingleWords), kSlot) > 0) continue;
    if (i > covered) {
      passage.reach = std::max(passage.reach, longest(all.subspan(covered, i - covered)));
      if (covered == 0) passage.opening = link_of(&all[i], all.front());
    }
    passage.shingles.push_back(shingle_at(&all[i]));
    covered = i + kShingleWords;
  }
  if (covered > 0 && covered < all.size()) {
    passage.reach = std::max(passage.reach, longest(all.subspan(covered)));
    passage.closing = link_of(&all[covered - kShingleWords], all.back());
  }
  std::ranges::sort(passage.shingles);
  passage.shingles.erase(std::ranges::unique(passage.shingles).begin(), passage.shingles.end());
  return passage;
}

Pattern grow(const SampleText& text, const WordCounts& counts, std::span<const Place> shingles) {
  Pattern pattern;
  const auto seed = std::span(text.words).subspan(shingles.front(), kShingleWords);
  for (const Place place : shingles) {
    // Two shingles may have one hash.
    if (!std::equal(seed.begin(), seed.end(), &text.words[place])) continue;
    pattern.occurrences.push_back(
        {.first = place, .last = static_cast<Place>(place + kShingleWords - 1)});
  }
  const auto after = Walk(text, counts, pattern.occurrences, true).run();
  pattern.codes = Walk(text, counts, pattern.occurrences, false).run();
  std::ranges::reverse(pattern.codes);
  pattern.codes.insert(pattern.codes.end(), seed.begin(), seed.end());
  pattern.codes.insert(pattern.codes.end(), after.begin(), after.end());
  return pattern;
}

}  // namespace killick::boilerplate
