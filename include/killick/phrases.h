// The phrases of a sample of a corpus, from which topics take their names (names.h).
//
// A *phrase* is a run of words that no punctuation parts, and that at least three different
// documents hold. Each of its words is either in the vocabulary or a function word, so it holds no
// rare word, number, address or boilerplate, and none of the user's own stop words. It ends with a
// word of the vocabulary, or with a particle that mostly follows one, as in "top up". It begins
// with a word of the vocabulary or a negation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace killick {

/// Lists of numbers, one after another.
struct Lists {
  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint32_t> items;

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t list) const {
    return std::span(items).subspan(starts[list], starts[list + 1] - starts[list]);
  }
  /// The items that were added since the last call become a list.
  void end_list() { starts.push_back(static_cast<std::uint32_t>(items.size())); }
};

struct PhraseSample {
  static constexpr std::size_t kLeastDocuments = 3;
  /// A longer document is sampled in stretches of so many pieces of text, which are about words.
  static constexpr std::size_t kPiecesInStretch = 300;

  /// The sample is the distinct stretches with the lowest keys, which are hashes of their text.
  /// This says whether it has room for one more, after stretches of so many pieces.
  static bool has_room(std::uint64_t key, std::size_t pieces_before);

  std::vector<std::string> words;      // Those of the vocabulary that the sample holds.
  std::vector<std::string> spellings;  // For each phrase, as it is mostly written.
  Lists words_of_phrases;

  /// A *passage* is a short document, or a few sentences of a long one.
  Lists words_of_passages;
  Lists phrases_of_passages;
  std::vector<std::uint32_t> documents;  // For each passage, in increasing order.

  [[nodiscard]] std::string to_bytes() const;
  /// Throws Error.
  static PhraseSample from_bytes(std::string_view bytes);
};

/// A stretch that a sample would take, with the position of its document among those that were
/// given.
struct SampledRow {
  std::size_t row = 0;
  std::uint64_t key = 0;
  std::size_t pieces = 0;
};

}  // namespace killick
