#include "killick/stored.h"

#include <algorithm>

#include "base/blobs.h"
#include "killick/error.h"

namespace killick {

StoredCounts::StoredCounts(std::size_t vocabulary_size, const Storage& storage)
    : vocabulary_size_(Counts(vocabulary_size).vocabulary_size()),
      blobs_(std::make_unique<Blobs>(storage.for_one_store(), storage.folder)) {}

StoredCounts::StoredCounts(const Counts& counts) : StoredCounts(counts.vocabulary_size()) {
  append(counts);
}

StoredCounts::StoredCounts(StoredCounts&& other) noexcept = default;
StoredCounts& StoredCounts::operator=(StoredCounts&& other) noexcept = default;
StoredCounts::~StoredCounts() = default;

StoredCounts::Block StoredCounts::Block::of(const Counts& counts, std::size_t begin,
                                            std::size_t end) {
  Block block{.bytes = {}, .documents = end - begin};
  for (std::size_t d = begin; d < end; ++d) block.entries += counts.words(d).size();
  counts.pack(begin, end, block.bytes);
  return block;
}

void StoredCounts::append(Block block) {
  blobs_->add(std::move(block.bytes));
  first_rows_.push_back(documents() + block.documents);
  first_entries_.push_back(entries() + block.entries);
}

void StoredCounts::append(const Counts& counts) {
  constexpr std::size_t kBlockEntries = 1U << 15U;
  if (counts.vocabulary_size() != vocabulary_size_) {
    throw Error("some counts have " + std::to_string(counts.vocabulary_size()) +
                " columns, and those before them " + std::to_string(vocabulary_size_));
  }
  for (std::size_t begin = 0, end = 0; begin < counts.documents(); begin = end) {
    for (std::size_t size = 0; end < counts.documents() && size < kBlockEntries; ++end) {
      size += counts.words(end).size() + 1;
    }
    append(Block::of(counts, begin, end));
  }
}

Counts StoredCounts::read(std::size_t block) const {
  std::string buffer;
  Counts counts(vocabulary_size_);
  const std::size_t end = first_row(block + 1);
  counts.unpack(blobs_->get(block, buffer));
  if (counts.documents() != end - first_rows_[block] ||
      counts.entries() != first_entries_[block + 1] - first_entries_[block]) {
    throw Error("a block of the corpus disagrees with its manifest");
  }
  return counts;
}

Counts StoredCounts::read(std::size_t begin, std::size_t end) const {
  Counts counts(vocabulary_size_);
  counts.reserve(first_entries_.at(end) - first_entries_.at(begin));
  for (std::size_t block = begin; block < end; ++block) counts.append(read(block));
  return counts;
}

StoredCorpus::StoredCorpus(const TextCorpus& corpus)
    : counts(corpus.counts),
      vocabulary(corpus.vocabulary),
      blank(corpus.blank),
      unknown_tokens(corpus.unknown_tokens),
      analyzer(corpus.analyzer),
      rare_words(corpus.rare_words),
      phrases(corpus.phrases) {
  if (corpus.passages) set_passages(*corpus.passages);
}

void StoredCorpus::set_passages(StoredCounts cut) {
  passages = std::make_unique<StoredCorpus>();
  passages->counts = std::move(cut);
  passages->vocabulary = vocabulary;
  passages->analyzer = analyzer;
}

TextCorpus StoredCorpus::read(std::size_t begin, std::size_t end) const {
  TextCorpus some;
  some.counts = counts.read(begin, end);
  for (std::size_t d = 0; d < some.counts.documents(); ++d) {
    // Counts that came from no text are blank where they are empty.
    some.blank.push_back(blank.empty() ? some.counts.words(d).empty()
                                       : blank.at(counts.first_row(begin) + d));
    if (!unknown_tokens.empty()) {
      some.unknown_tokens.push_back(unknown_tokens.at(counts.first_row(begin) + d));
    }
  }
  return some;
}

StoredCorpus StoredCorpus::select(std::span<const std::size_t> rows, const Storage& storage) const {
  if (!std::ranges::is_sorted(rows) || (!rows.empty() && rows.back() >= counts.documents())) {
    throw Error("the rows must be those of the corpus, in increasing order");
  }
  StoredCorpus chosen;
  chosen.counts = StoredCounts(counts.vocabulary_size(), storage);
  chosen.vocabulary = vocabulary;
  chosen.analyzer = analyzer;
  chosen.analyzer.passages = {};
  chosen.notes = notes;
  auto row = rows.begin();
  for (std::size_t block = 0; row != rows.end(); ++block) {
    if (*row >= counts.first_row(block + 1)) continue;
    const Counts all = counts.read(block);
    Counts some(counts.vocabulary_size());
    for (; row != rows.end() && *row < counts.first_row(block + 1); ++row) {
      const std::size_t place = *row - counts.first_row(block);
      some.add_document(all.words(place), all.counts(place));
      if (!blank.empty()) chosen.blank.push_back(blank[*row]);
      if (!unknown_tokens.empty()) chosen.unknown_tokens.push_back(unknown_tokens[*row]);
    }
    chosen.counts.append(some);
  }
  return chosen;
}

}  // namespace killick
