// Corpora of any size. Their documents are packed in blocks, which stay in memory as far as a
// Storage allows and otherwise lie on disk.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "killick/counts.h"
#include "killick/storage.h"
#include "killick/text.h"
#include "killick/workers.h"

namespace killick {

class Blobs;

class StoredCounts {
 public:
  explicit StoredCounts(std::size_t vocabulary_size = 0, const Storage& storage = {});
  /// Whatever takes stored counts thus takes plain ones too.
  StoredCounts(const Counts& counts);  // NOLINT(google-explicit-constructor)
  StoredCounts(StoredCounts&& other) noexcept;
  StoredCounts& operator=(StoredCounts&& other) noexcept;
  ~StoredCounts();

  void append(const Counts& counts);

  /// For threads that pack a block each, which one thread then appends.
  struct Block {
    std::string bytes;
    std::size_t documents = 0;
    std::size_t entries = 0;

    static Block of(const Counts& counts, std::size_t begin, std::size_t end);
  };
  void append(Block block);

  [[nodiscard]] std::size_t vocabulary_size() const { return vocabulary_size_; }
  [[nodiscard]] std::size_t documents() const { return first_rows_.back(); }
  [[nodiscard]] std::size_t entries() const { return first_entries_.back(); }
  [[nodiscard]] std::size_t blocks() const { return first_rows_.size() - 1; }
  [[nodiscard]] std::size_t first_row(std::size_t block) const { return first_rows_.at(block); }
  [[nodiscard]] std::size_t first_entry(std::size_t block) const {
    return first_entries_.at(block);
  }

  /// The documents of the blocks from `begin` up to `end`. Many threads may read at once. Throws
  /// Error if a block on disk is damaged.
  [[nodiscard]] Counts read(std::size_t begin, std::size_t end) const;
  [[nodiscard]] Counts read(std::size_t block) const;

 private:
  friend struct StoredCorpus;

  std::size_t vocabulary_size_;
  std::unique_ptr<Blobs> blobs_;
  std::vector<std::size_t> first_rows_{0};
  std::vector<std::size_t> first_entries_{0};
};

/// A TextCorpus, stored.
struct StoredCorpus {
  static constexpr int kFormatVersion = 2;

  StoredCounts counts;
  std::vector<std::string> vocabulary;  // Empty if the words are unnamed.
  std::vector<bool> blank;
  std::vector<UnknownTokens> unknown_tokens;
  Analyzer analyzer;
  std::vector<RemovedWord> removed;     // In no order. Rare words can be private, so not saved.
  std::optional<RareWords> rare_words;  // For an update; not saved either.
  std::string notes;                    // The caller's own, which are saved with it.
  PhraseSample phrases;                 // For naming topics. Counts have none.
  /// The same text with its long documents cut, if the analyzer's `passages` are used.
  std::unique_ptr<StoredCorpus> passages;

  StoredCorpus() = default;
  StoredCorpus(const TextCorpus& corpus);  // NOLINT(google-explicit-constructor)

  /// What to give to choose_k and stability: the passages if there are any, or else `counts`.
  [[nodiscard]] const StoredCounts& learning_counts() const {
    return passages ? passages->counts : counts;
  }

  /// Call it once the vocabulary and the analyzer are set.
  void set_passages(StoredCounts cut);

  /// Some blocks' documents, without the words.
  [[nodiscard]] TextCorpus read(std::size_t begin, std::size_t end) const;

  /// Some documents, given in increasing order, with the same words and without passages or
  /// phrases.
  [[nodiscard]] StoredCorpus select(std::span<const std::size_t> rows,
                                    const Storage& storage = {}) const;

  /// The shards, and last the manifest, go into a folder that exists (docs/reference/formats.md).
  void save(const std::filesystem::path& folder, Workers& workers) const;

  /// Reads the manifest, and the shards only as they are needed. Throws Error.
  static StoredCorpus open(const std::filesystem::path& folder);
};

}  // namespace killick
