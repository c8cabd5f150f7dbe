#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace killick {

/// A sparse documents × words matrix. Within a document, words are in increasing order and have
/// positive counts. A fractional count is a weight.
class Counts {
 public:
  static constexpr std::size_t kMaxVocabulary = 20'000'000;
  static constexpr double kMaxCount = 1e9;

  explicit Counts(std::size_t vocabulary_size = 0);

  /// Words may come in any order and repeat. Throws Error, and adds nothing, if a word is outside
  /// the vocabulary or a count is negative, not finite or above kMaxCount.
  void add_document(std::span<const std::uint32_t> words, std::span<const float> counts);

  /// Adds the documents of a matrix with the same vocabulary.
  void append(const Counts& other);

  void reserve(std::size_t entries);

  [[nodiscard]] std::size_t documents() const { return offsets_.size() - 1; }
  [[nodiscard]] std::size_t vocabulary_size() const { return vocabulary_size_; }
  [[nodiscard]] std::size_t entries() const { return words_.size(); }

  [[nodiscard]] std::span<const std::uint32_t> words(std::size_t document) const {
    return {words_.data() + offsets_[document], words_.data() + offsets_[document + 1]};
  }
  [[nodiscard]] std::span<const float> counts(std::size_t document) const {
    return {counts_.data() + offsets_[document], counts_.data() + offsets_[document + 1]};
  }
  [[nodiscard]] double length(std::size_t document) const;

  /// A hash of the document's words and counts.
  [[nodiscard]] std::uint64_t fingerprint(std::size_t document) const;

  /// Appends some documents to `bytes`, about three for an entry (docs/reference/formats.md).
  void pack(std::size_t begin, std::size_t end, std::string& bytes) const;

  /// Replaces the documents with packed ones, and returns the bytes that follow. Throws Error.
  std::string_view unpack(std::string_view bytes);

  bool operator==(const Counts&) const = default;

 private:
  void merge_repeats(std::size_t first);

  std::size_t vocabulary_size_;
  std::vector<std::size_t> offsets_{0};
  std::vector<std::uint32_t> words_;
  std::vector<float> counts_;
};

}  // namespace killick
