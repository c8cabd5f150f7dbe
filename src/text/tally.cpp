#include "text/tally.h"

#include <algorithm>
#include <utility>

#include "kernels/dispatch.h"
#include "text/interner.h"

namespace killick {
namespace {

// Until sorting has cost as much as clearing a table of all words would, there is no table.
constexpr std::size_t kEntriesClearedInSortingOne = 128;

}  // namespace

void Tally::set_by_sorting(std::span<const std::uint32_t> words) {
  words_.assign(words.begin(), words.end());
  std::ranges::sort(words_);
  values_.clear();
  for (auto first = words_.begin(); first != words_.end();) {
    const auto last = std::find_if(first, words_.end(), [&](auto word) { return word != *first; });
    words_[values_.size()] = *first;
    values_.push_back(static_cast<float>(last - first));
    first = last;
  }
  words_.resize(values_.size());
}

void Tally::set(std::span<const std::uint32_t> words) {
  seen_ += words.size();
  if (times_.empty() && seen_ * kEntriesClearedInSortingOne < vocabulary_size_) {
    set_by_sorting(words);
    return;
  }
  times_.resize(vocabulary_size_);
  words_.resize(words.size());
  std::size_t distinct = 0;
  for (const auto word : words) {
    words_[distinct] = word;
    distinct += times_[word]++ == 0 ? 1 : 0;
  }
  words_.resize(distinct);
  values_.resize(distinct);
  for (std::size_t i = 0; i < distinct; ++i)
    values_[i] = static_cast<float>(std::exchange(times_[words_[i]], 0));
}

void Tally::set(const Counts& counts, std::size_t row, std::span<const std::uint32_t> column_of) {
  const auto words = counts.words(row);
  const auto values = counts.counts(row);
  words_.resize(words.size());
  values_.resize(words.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint32_t column = words_[kept] = column_of[words[i]];
    values_[kept] = values[i];
    kept += column != Interner::kAbsent ? 1 : 0;
  }
  words_.resize(kept);
  values_.resize(kept);
}

void Tally::append_to(Counts& counts) {
  constexpr std::size_t kMostToRank =
      1024;  // Past this, comparing all pairs is slower than a sort.
  const std::size_t size = words_.size();
  if (size > kMostToRank) {
    counts.add_document(words_, values_);
    return;
  }
  words_.resize(Matrix::padded(size));
  ranks_.resize(words_.size());
  kernels::active().rank(words_.data(), size, ranks_.data());
  sorted_words_.resize(size);
  sorted_values_.resize(size);
  for (std::size_t i = 0; i < size; ++i) {
    sorted_words_[ranks_[i]] = words_[i];
    sorted_values_[ranks_[i]] = values_[i];
  }
  counts.add_document(sorted_words_, sorted_values_);
}

}  // namespace killick
