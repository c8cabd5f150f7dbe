#include "corpus/preparation.h"

#include <algorithm>
#include <cmath>

#include "base/bytes.h"
#include "base/random.h"
#include "killick/error.h"

namespace killick {
namespace {

// Passes add up in 64-bit fixed point.
constexpr double kMaxTokens = 1e12;

}  // namespace

std::string FoldPart::pack() const {
  std::string bytes;
  counts.pack(0, counts.documents(), bytes);
  append_values(bytes, std::span(lengths));
  append_values(bytes, std::span(keys));
  return bytes;
}

void FoldPart::unpack(std::string_view bytes) {
  ByteReader reader(counts.unpack(bytes));
  lengths = reader.values<float>(counts.documents());
  keys = reader.values<std::uint64_t>(counts.documents());
}

Preparation::Preparation(const Census& census, const std::vector<bool>& also)
    : all_columns(census.used.size()), documents(census.documents) {
  if (documents == 0) throw Error("there are no documents to learn from");
  if (census.tokens > kMaxTokens) {
    throw Error("the counts add up to more than 1e12, which is the limit");
  }
  if (std::ranges::count(census.used, 1) == 0) {
    throw Error(
        "no document has two or more words, and topics are learned from words that occur "
        "together; if the rows of a matrix are proportions, pass the counts instead");
  }
  for (std::uint32_t column = 0; column < all_columns; ++column) {
    if (census.used[column] != 0 || (column < also.size() && also[column]))
      columns.push_back(column);
  }
}

double Preparation::giant_length() const {
  const double medians = std::clamp(static_cast<double>(counted - too_short) / 500, 10.0, 30.0);
  std::size_t shorter = 0;
  for (const auto& [length, count] : documents_of_length) {
    shorter += count;
    if (2 * shorter >= counted - too_short) return medians * static_cast<double>(length);
  }
  return kMaxTokens;
}

BlockMaker::BlockMaker(Preparation& preparation, std::size_t block_entries, Sink sink)
    : preparation_(preparation),
      block_entries_(block_entries),
      sink_(std::move(sink)),
      word_of_column_(preparation.all_columns),
      folds_of_word_(preparation.columns.size()) {
  for (std::uint32_t word = 0; word < folds_of_word_.size(); ++word) {
    word_of_column_[preparation.columns[word]] = word;
  }
  for (FoldPart& part : open_) part.counts = Counts(folds_of_word_.size());
}

void BlockMaker::add(const Counts& counts, std::size_t row, std::uint64_t fingerprint,
                     std::size_t times) {
  const double length = counts.length(row);
  preparation_.counted += times;
  if (length < 2) {
    preparation_.too_short += times;
    return;
  }
  preparation_.documents_of_length[std::llround(length)] += times;
  words_.resize(counts.words(row).size());
  std::ranges::transform(counts.words(row), words_.begin(),
                         [&](std::uint32_t column) { return word_of_column_[column]; });
  for (std::size_t repeat = 0; repeat < times; ++repeat) {
    const std::uint64_t key = mix(fingerprint + repeat);
    const std::size_t fold = key % kFolds;
    preparation_.identity += key;
    for (const auto word : words_) folds_of_word_[word] |= 1U << fold;
    FoldPart& part = open_[fold];
    part.counts.add_document(words_, counts.counts(row));
    part.lengths.push_back(static_cast<float>(length));
    part.keys.push_back(key);
    if (part.counts.entries() >= block_entries_) flush(fold);
  }
}

void BlockMaker::flush(std::size_t fold) {
  FoldPart& part = open_[fold];
  if (!part.keys.empty()) sink_(fold, part.pack());
  part = {.counts = Counts(folds_of_word_.size()), .lengths = {}, .keys = {}};
  part.counts.reserve(block_entries_ + (block_entries_ / 4));
}

void BlockMaker::finish() {
  for (std::size_t fold = 0; fold < kFolds; ++fold) flush(fold);
}

PreparedCorpus prepare(const StoredCounts& counts, Workers& workers, const Storage& storage,
                       const Demand& demand, const std::vector<bool>& also) {
  workers.report("preparing", 0);
  const Copies copies(counts, storage.for_one_store(), workers);
  Preparation found(copies.census(), also);
  const double needed = demand ? demand(found.columns.size(), copies.census().most_entries) : 0;
  Blobs blocks(storage.left_after(needed), storage.folder);
  workers.report("preparing", 0.5);
  // A block is one task for a thread, and one reading from disk.
  const std::size_t entries = std::clamp<std::size_t>(counts.entries() / 1024, 1024, 1U << 15U);
  std::vector<std::uint8_t> folds;
  BlockMaker maker(found, entries, [&](std::size_t fold, std::string block) {
    blocks.add(std::move(block));
    folds.push_back(static_cast<std::uint8_t>(fold));
  });
  copies.for_each_distinct(workers, std::bind_front(&BlockMaker::add, &maker));
  maker.finish();
  return {found,
          {.blocks = std::move(blocks),
           .fold_of_block = std::move(folds),
           .folds_of_word = maker.folds_of_word(),
           .block_entries = entries,
           .giant_length = found.giant_length()}};
}

}  // namespace killick
