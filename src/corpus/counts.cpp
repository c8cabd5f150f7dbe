#include "killick/counts.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <sstream>
#include <string>
#include <utility>

#include "base/random.h"
#include "killick/error.h"

namespace killick {
namespace {

[[noreturn]] void refuse_count(std::size_t document, std::uint32_t word, float count) {
  std::ostringstream message;
  message << "the count at row " << document << ", column " << word << " is " << count
          << "; counts must be finite, not negative and at most " << Counts::kMaxCount;
  throw Error(message.str());
}

// Nearly every document is, so this has no branches and runs on vectors.
bool is_tidy(std::span<const std::uint32_t> words, std::span<const float> counts,
             std::size_t vocabulary_size) {
  constexpr auto kMost = static_cast<float>(Counts::kMaxCount);
  unsigned faults = words.empty() || words.back() < vocabulary_size ? 0 : 1;
  for (std::size_t i = 1; i < words.size(); ++i) faults |= words[i - 1] < words[i] ? 0U : 1U;
  for (const float count : counts) faults |= (count > 0 ? 0U : 1U) | (count <= kMost ? 0U : 1U);
  return faults == 0;
}

}  // namespace

Counts::Counts(std::size_t vocabulary_size) : vocabulary_size_(vocabulary_size) {
  if (vocabulary_size > kMaxVocabulary) {
    throw Error("the matrix has " + std::to_string(vocabulary_size) + " columns; the limit is " +
                std::to_string(kMaxVocabulary));
  }
}

void Counts::add_document(std::span<const std::uint32_t> words, std::span<const float> counts) {
  if (words.size() != counts.size()) throw Error("a document needs one count for each word");
  const bool tidy = is_tidy(words, counts, vocabulary_size_);
  for (std::size_t i = 0; i < words.size() && !tidy; ++i) {
    if (words[i] >= vocabulary_size_) {
      throw Error("row " + std::to_string(documents()) + " uses column " +
                  std::to_string(words[i]) + ", but there are only " +
                  std::to_string(vocabulary_size_) + " columns");
    }
    const bool in_range = counts[i] >= 0 && counts[i] <= kMaxCount;
    if (!in_range) refuse_count(documents(), words[i], counts[i]);
  }
  words_.insert(words_.end(), words.begin(), words.end());
  counts_.insert(counts_.end(), counts.begin(), counts.end());
  if (!tidy) merge_repeats(offsets_.back());
  offsets_.push_back(words_.size());
}

void Counts::merge_repeats(std::size_t first) {
  std::vector<std::pair<std::uint32_t, float>> entries;
  for (std::size_t i = first; i < words_.size(); ++i) {
    if (counts_[i] > 0) entries.emplace_back(words_[i], counts_[i]);
  }
  std::ranges::sort(entries);
  words_.resize(first);
  counts_.resize(first);
  for (auto entry = entries.begin(); entry != entries.end();) {
    words_.push_back(entry->first);
    double sum = 0;
    for (; entry != entries.end() && entry->first == words_.back(); ++entry) sum += entry->second;
    counts_.push_back(static_cast<float>(sum));
  }
}

void Counts::append(const Counts& other) {
  if (other.vocabulary_size_ != vocabulary_size_) throw Error("the vocabularies differ in size");
  const std::size_t added = other.documents();
  for (std::size_t d = 1; d <= added; ++d) offsets_.push_back(words_.size() + other.offsets_[d]);
  words_.insert(words_.end(), other.words_.begin(), other.words_.end());
  counts_.insert(counts_.end(), other.counts_.begin(), other.counts_.end());
}

void Counts::reserve(std::size_t entries) {
  words_.reserve(entries);
  counts_.reserve(entries);
}

double Counts::length(std::size_t document) const {
  const auto values = counts(document);
  return std::accumulate(values.begin(), values.end(), 0.0);
}

std::uint64_t Counts::fingerprint(std::size_t document) const {
  std::uint64_t sum = 0;
  for (std::size_t i = offsets_[document]; i < offsets_[document + 1]; ++i) {
    sum += mix((std::uint64_t{words_[i]} << 32U) | std::bit_cast<std::uint32_t>(counts_[i]));
  }
  return mix(sum);
}

}  // namespace killick
