#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/blobs.h"
#include "killick/stored.h"

namespace killick {

/// Takes a matrix's entries in any order, and makes documents of them in bounded memory. Entries
/// that come by document are read back in one sweep.
class EntrySorter {
 public:
  explicit EntrySorter(const Storage& storage)
      : storage_(storage), store_(storage.for_one_store(), storage.folder) {}

  void add(std::uint32_t document, std::uint32_t word, float count) {
    open_.push_back({.document = document, .word = word, .count = count});
    ++size_;
    if (open_.size() == kChunk) flush();
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  StoredCounts finish(std::size_t documents, std::size_t columns);

 private:
  static constexpr std::size_t kChunk = 1U << 14U;

  struct Entry {
    std::uint32_t document;
    std::uint32_t word;
    float count;
  };

  void flush();
  [[nodiscard]] Counts documents_within(std::size_t begin, std::size_t end,
                                        std::size_t columns) const;

  Storage storage_;
  Blobs store_;
  std::vector<Entry> open_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>>
      spans_;  // Each chunk's least and last document.
  std::unordered_map<std::size_t, std::size_t> entries_of_range_;
  std::size_t size_ = 0;
};

}  // namespace killick
