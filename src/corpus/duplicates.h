// Tells duplicates of a document from documents that are alike by chance. Counting the latter once
// would bias the topics, and more so the larger the corpus.
//
// No distribution over words makes the counts y more likely than y / n itself does. With P that
// largest chance and m the document frequency of y's rarest word, chance gives at most about 2 P m
// repeats. Far more than that are duplicates. Documents of up to three different words never are,
// and those of a dozen nearly always.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "killick/stored.h"
#include "killick/workers.h"

namespace killick {

/// Sums over all documents, duplicates included.
struct CorpusSummary {
  explicit CorpusSummary(std::size_t columns) : document_frequencies(columns), used(columns) {}

  void add(const Counts& counts);

  /// How many times a document counts if there are `alike` of it in all: once, or each time.
  [[nodiscard]] std::size_t times_counted(const Counts& counts, std::size_t row,
                                          std::size_t alike) const;

  std::size_t documents = 0;
  std::size_t most_entries = 0;  // Of one document.
  double tokens = 0;
  std::vector<std::uint64_t> document_frequencies;  // For each column.
  std::vector<std::uint8_t> used;  // Whether a document of two tokens or more has the column.
};

/// Its memory is bounded, but for 24 bytes for each content that repeats.
class Duplicates {
 public:
  /// The counts must outlive it.
  Duplicates(const StoredCounts& counts, std::size_t memory, Workers& workers);

  [[nodiscard]] const CorpusSummary& summary() const { return summary_; }

  /// Calls visit(counts, row, fingerprint, times counted) one at a time, once for each distinct
  /// document. The calls, but for their order, depend only on the set of documents.
  using Visit = std::function<void(const Counts&, std::size_t, std::uint64_t, std::size_t)>;
  void for_each_distinct(Workers& workers, const Visit& visit) const;

 private:
  struct Repeat {
    std::uint64_t fingerprint;
    std::size_t first_row;
    std::size_t alike;
  };

  const StoredCounts& counts_;
  CorpusSummary summary_;
  std::vector<Repeat> repeats_;  // By fingerprint.
};

}  // namespace killick
