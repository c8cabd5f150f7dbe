#include "corpus/blocks.h"

#include <algorithm>
#include <cmath>

#include "base/bytes.h"
#include "base/random.h"

namespace killick {

std::string FoldBlock::pack() const {
  std::string bytes;
  counts.pack(0, counts.documents(), bytes);
  append_values(bytes, std::span(lengths));
  append_values(bytes, std::span(keys));
  return bytes;
}

void FoldBlock::unpack(std::string_view bytes) {
  ByteReader reader(counts.unpack(bytes));
  lengths = reader.values<float>(counts.documents());
  keys = reader.values<std::uint64_t>(counts.documents());
}

BlockMaker::BlockMaker(const Preparation& preparation, std::size_t block_entries,
                       CountedDocuments& counted, Sink sink)
    : block_entries_(block_entries),
      counted_(counted),
      sink_(std::move(sink)),
      word_of_column_(preparation.all_columns),
      folds_of_word_(preparation.columns.size()) {
  for (std::uint32_t word = 0; word < folds_of_word_.size(); ++word) {
    word_of_column_[preparation.columns[word]] = word;
  }
  open_.fill(FoldBlock(folds_of_word_.size()));
}

void BlockMaker::add(const Counts& counts, std::size_t row, std::uint64_t fingerprint,
                     std::size_t times) {
  const double length = counts.length(row);
  counted_.documents += times;
  if (length < 2) {
    counted_.too_short += times;
    return;
  }
  counted_.of_length[std::llround(length)] += times;
  words_.resize(counts.words(row).size());
  std::ranges::transform(counts.words(row), words_.begin(),
                         [&](std::uint32_t column) { return word_of_column_[column]; });
  for (std::size_t repeat = 0; repeat < times; ++repeat) {
    const std::uint64_t key = mix(fingerprint + repeat);
    const std::size_t fold = key % kFolds;
    counted_.fold_identities[fold] += key;
    for (const auto word : words_) folds_of_word_[word] |= 1U << fold;
    FoldBlock& block = open_[fold];
    block.counts.add_document(words_, counts.counts(row));
    block.lengths.push_back(static_cast<float>(length));
    block.keys.push_back(key);
    if (block.counts.entries() >= block_entries_) flush(fold);
  }
}

void BlockMaker::flush(std::size_t fold) {
  FoldBlock& block = open_[fold];
  if (!block.keys.empty()) sink_(fold, block.pack());
  block = FoldBlock(folds_of_word_.size());
  block.counts.reserve(block_entries_ + (block_entries_ / 4));
}

void BlockMaker::finish() {
  for (std::size_t fold = 0; fold < kFolds; ++fold) flush(fold);
}

}  // namespace killick
