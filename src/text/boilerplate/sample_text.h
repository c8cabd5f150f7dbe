// A sample's distinct documents end to end, with the shingles that many of them share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "killick/boilerplate_sample.h"
#include "text/boilerplate/matcher.h"

namespace killick::boilerplate {

/// An index into SampleText::words.
using Place = std::uint32_t;

struct SampleText {
  explicit SampleText(const DocumentSample& sample);

  std::vector<Code> words;  // Each document runs from kStart to kEnd.
  std::vector<std::uint8_t> after_break;
  std::vector<std::uint8_t> shared;  // Whether a word lies in a frequent shingle.
  std::vector<std::uint8_t> taken;   // Whether it lies in boilerplate that is known by now.
  std::vector<Place> starts;         // Of each document, and last the end of all.
  std::vector<Place> stops;          // Of every kEnd and kCut, in order.
  std::vector<std::size_t> copies;

  /// A shingle is frequent if it is in so many documents.
  std::size_t least_documents;
  /// The places of each frequent shingle, in order. Those in the most documents come first.
  std::vector<std::vector<Place>> frequent;

  [[nodiscard]] std::size_t documents() const { return copies.size(); }
  [[nodiscard]] std::size_t document_at(Place place) const;

  [[nodiscard]] bool is_left(Place place) const {
    return taken[place] == 0 && is_word(words[place]);
  }
  /// Whether the word seems to be its author's own.
  [[nodiscard]] bool is_own(Place place) const { return is_left(place) && shared[place] == 0; }

  /// Adds the matcher's boilerplate to what is taken.
  void take(const Matcher& matcher);
};

/// How often each word occurs, and in how many documents. A few words share their counts.
class WordCounts {
 public:
  explicit WordCounts(const SampleText& text);

  [[nodiscard]] std::size_t tokens(Code word) const { return of(word).tokens; }
  [[nodiscard]] std::size_t documents(Code word) const { return of(word).documents; }

 private:
  struct Entry {
    std::uint32_t tokens = 0;
    std::uint16_t documents = 0;
    std::uint16_t last_document = 0;
  };
  [[nodiscard]] const Entry& of(Code word) const { return entries_[word & (entries_.size() - 1)]; }

  std::vector<Entry> entries_;
};

}  // namespace killick::boilerplate
