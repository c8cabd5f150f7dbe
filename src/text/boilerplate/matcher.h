// Finds known boilerplate in a document, in time that is linear in its length.
//
// Shingles of one passage that lie within its reach of each other make a match, if there are enough
// of them: a quarter of the passage's, and at least four, or else all. So a document keeps a phrase
// that it only shares with a footer, and loses a footer that was cut short or slightly changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "killick/boilerplate.h"
#include "text/boilerplate/shingles.h"

namespace killick::boilerplate {

constexpr std::size_t kLongestPlaceholder = 16;

class Matcher {
 public:
  explicit Matcher(std::vector<Boilerplate> passages);

  /// The document runs from kStart to kEnd. Sets `taken` to 1 at each word of boilerplate, and
  /// returns the numbers of the passages that it holds, each once.
  [[nodiscard]] std::vector<std::size_t> mark(std::span<const Code> document,
                                              std::span<std::uint8_t> taken) const;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t passage = 0;
  };

  template <class Visit>
  void for_each_passage_with(std::uint32_t hash, Visit visit) const;
  void mark_placeholder(std::span<const Code> document, std::span<std::uint8_t> taken,
                        std::vector<std::size_t>& found) const;

  std::vector<Boilerplate> passages_;
  std::vector<Slot> slots_;  // Open addressing. A hash has a slot for each of its passages.
};

}  // namespace killick::boilerplate
