#include "corpus/preparation.h"

#include <algorithm>
#include <numeric>

#include "corpus/near_copy_search.h"
#include "killick/error.h"

namespace killick {
namespace {

// Passes add up in 64-bit fixed point.
constexpr double kMaxTokens = 1e12;

// The length cap is a multiple of the median length. The multiple is the number of documents over
// kDocumentsForEachMedian, so that no one document weighs more than about that part of the corpus.
constexpr double kDocumentsForEachMedian = 500;
// A lower multiple would cut the ordinary long documents of a small corpus.
constexpr double kLeastMedians = 10;
// A document far longer than the rest is seldom of their kind, however large the corpus is.
constexpr double kMostMedians = 30;

double length_cap(const CountedDocuments& counted) {
  const std::uint64_t documents = counted.documents - counted.too_short;
  const double medians = std::clamp(static_cast<double>(documents) / kDocumentsForEachMedian,
                                    kLeastMedians, kMostMedians);
  std::uint64_t so_far = 0;
  for (const auto& [length, count] : counted.of_length) {
    so_far += count;
    if (2 * so_far >= documents) return medians * static_cast<double>(length);
  }
  return kMaxTokens;
}

// A block is one task for a thread, and one reading from disk. No result depends on its size.
std::size_t block_entries_for(const StoredCounts& counts) {
  constexpr std::size_t kBlocksWanted = 1024;
  constexpr std::size_t kLeastEntries = 1024;
  constexpr std::size_t kMostEntries = 1U << 15U;
  return std::clamp(counts.entries() / kBlocksWanted, kLeastEntries, kMostEntries);
}

}  // namespace

Preparation begin_preparation(const CorpusSummary& summary, const std::vector<bool>& kept_columns) {
  if (summary.documents == 0) throw Error("there are no documents to learn from");
  if (summary.tokens > kMaxTokens) {
    throw Error("the counts add up to more than 1e12, which is the limit");
  }
  if (std::ranges::count(summary.used, 1) == 0) {
    throw Error(
        "no document has two or more words, and topics are learned from words that occur "
        "together; if the rows of a matrix are proportions, pass the counts instead");
  }
  Preparation preparation;
  preparation.all_columns = summary.used.size();
  preparation.documents = summary.documents;
  for (std::uint32_t column = 0; column < preparation.all_columns; ++column) {
    const bool kept = column < kept_columns.size() && kept_columns[column];
    if (kept || summary.used[column] != 0) preparation.columns.push_back(column);
  }
  return preparation;
}

void finish_preparation(const CountedDocuments& counted, Preparation& preparation) {
  preparation.counted = counted.documents;
  preparation.too_short = counted.too_short;
  preparation.near_copies = counted.near_copies;
  preparation.length_cap = length_cap(counted);
  preparation.identity =
      std::reduce(counted.fold_identities.begin(), counted.fold_identities.end());
}

PreparedCorpus prepare(const StoredCounts& counts, Workers& workers, const Storage& storage,
                       const Demand& demand, const std::vector<bool>& kept_columns,
                       bool merge_near_copies) {
  workers.report("preparing", 0);
  const auto near_copies =
      merge_near_copies ? find_near_copies(counts, storage, workers) : std::vector<std::uint64_t>();
  const Duplicates duplicates(counts, storage.for_one_store(), workers);
  const CorpusSummary& summary = duplicates.summary();
  Preparation preparation = begin_preparation(summary, kept_columns);
  const double needed = demand ? demand(preparation.columns.size(), summary.most_entries) : 0;
  BlockStore store{.blocks = Blobs(storage.left_after(needed), storage.folder),
                   .fold_of_block = {},
                   .folds_of_word = {},
                   .block_entries = block_entries_for(counts)};
  workers.report("preparing", 0.5);

  const auto keep = [&](std::size_t fold, std::string block) {
    store.blocks.add(std::move(block));
    store.fold_of_block.push_back(static_cast<std::uint8_t>(fold));
  };
  CountedDocuments counted;
  BlockMaker maker(preparation, store.block_entries, counted, keep);
  duplicates.for_each_distinct(
      workers, [&](const Counts& some, std::size_t row, std::uint64_t print, std::size_t times) {
        if (std::ranges::binary_search(near_copies, print)) {
          counted.near_copies += times;
        } else {
          maker.add(some, row, print, times);
        }
      });
  maker.finish();
  store.folds_of_word = maker.folds_of_word();
  finish_preparation(counted, preparation);
  return {std::move(preparation), std::make_shared<BlockStore>(std::move(store))};
}

}  // namespace killick
