#include "interop/entry_sorter.h"

#include <algorithm>
#include <numeric>

#include "base/bytes.h"

namespace killick {
namespace {

constexpr std::size_t kRange = 256;  // Documents whose entries are counted together.

}  // namespace

void EntrySorter::flush() {
  if (open_.empty()) return;
  const auto [least, last] = std::ranges::minmax(open_, {}, &Entry::document);
  spans_.emplace_back(least.document, last.document);
  std::string bytes;
  append_vector(bytes, open_);
  store_.add(std::move(bytes));
  for (const Entry& entry : open_) ++entries_of_range_[entry.document / kRange];
  open_.clear();
}

Counts EntrySorter::documents_within(std::size_t begin, std::size_t end,
                                     std::size_t columns) const {
  const auto for_each_entry = [&](auto visit) {
    std::string buffer;
    for (std::size_t chunk = 0; chunk < spans_.size(); ++chunk) {
      if (spans_[chunk].second < begin || spans_[chunk].first >= end) continue;
      for (const Entry& entry : ByteReader(store_.get(chunk, buffer)).vector<Entry>()) {
        if (entry.document >= begin && entry.document < end) visit(entry);
      }
    }
  };
  std::vector<std::size_t> next(end - begin + 1);
  for_each_entry([&](const Entry& entry) { ++next[entry.document - begin + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<std::uint32_t> words(next.back());
  std::vector<float> values(next.back());
  for_each_entry([&](const Entry& entry) {
    const std::size_t place = next[entry.document - begin]++;
    words[place] = entry.word;
    values[place] = entry.count;
  });
  Counts counts(columns);
  counts.reserve(words.size());
  for (std::size_t d = 0, first = 0; d < end - begin; first = next[d++]) {
    counts.add_document(std::span(words).subspan(first, next[d] - first),
                        std::span(values).subspan(first, next[d] - first));
  }
  return counts;
}

StoredCounts EntrySorter::finish(std::size_t documents, std::size_t columns) {
  // Each batch reads every chunk that overlaps it. A sorted file can therefore go in small batches,
  // but any other needs as few as memory allows.
  constexpr std::size_t kSortedEntries = 1U << 20U;
  constexpr std::size_t kBytesOfAnEntry = 16;
  constexpr std::size_t kStoresForBatch = 4;  // Half of the budget.
  flush();
  const auto overlap = [](auto before, auto after) { return after.first < before.second; };
  std::size_t most = kStoresForBatch * storage_.for_one_store() / kBytesOfAnEntry;
  if (std::ranges::adjacent_find(spans_, overlap) == spans_.end())
    most = std::min(most, kSortedEntries);
  StoredCounts counts(columns, storage_);
  for (std::size_t begin = 0, end = 0; begin < documents; begin = end) {
    for (std::size_t size = 0; end < documents && size <= most; end += kRange) {
      size += entries_of_range_[end / kRange] + kRange;
    }
    end = std::min(end, documents);
    counts.append(documents_within(begin, end, columns));
  }
  return counts;
}

}  // namespace killick
