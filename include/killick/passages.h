// Long documents are learned from in passages.
//
// Topics come from words that occur together. A whole speech touches on most themes, so what sets
// it apart from other speeches is mainly its author's own words, and whole speeches give a topic
// for each author. A few sentences keep to one theme.
//
// Lengths here count the vocabulary's words, which are about half of all words. A document is
// *long* from kLongDocument words on. It counts for at most `most_words`, so that a few very long
// documents do not take over a corpus of short texts. The long documents are cut if, so counted,
// they hold a good part of the corpus. Shorter documents always stay whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

namespace killick {

/// How many distinct documents have each length, of those with two words or more.
using DocumentLengths = std::map<std::uint64_t, std::uint64_t>;

/// Whether and how a corpus's long documents are cut. An Analyzer saves it.
struct Passages {
  /// About two pages. A news story or a review is shorter, and mostly has one subject.
  static constexpr std::size_t kLongDocument = 400;

  /// The length of a passage, or zero if documents stay whole.
  std::size_t words = 0;
  /// Of a longer document only so many words are used, in passages spread evenly over it.
  std::size_t most_words = 0;

  [[nodiscard]] bool used() const { return words > 0; }

  static Passages for_lengths(const DocumentLengths& lengths);
};

}  // namespace killick
