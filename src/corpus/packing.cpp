#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/bytes.h"
#include "killick/counts.h"

namespace killick {
namespace {

constexpr std::size_t kWordsInTwoBytes = 1U << 16U;

template <class Narrow>
void append_words(std::string& bytes, std::span<const std::uint32_t> words) {
  append_values<Narrow>(bytes, std::vector<Narrow>(words.begin(), words.end()));
}

// Returns the largest.
template <class Narrow>
std::uint32_t read_words(ByteReader& reader, std::span<std::uint32_t> words) {
  const char* bytes = reader.take(words.size(), sizeof(Narrow)).data();
  Narrow largest = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    Narrow word = 0;
    std::memcpy(&word, bytes + (i * sizeof word), sizeof word);
    words[i] = word;
    largest = std::max(largest, word);
  }
  return largest;
}

}  // namespace

void Counts::pack(std::size_t begin, std::size_t end, std::string& bytes) const {
  const std::size_t first = offsets_[begin];
  const std::size_t entries = offsets_[end] - first;
  std::vector<std::uint32_t> sizes(end - begin);
  for (std::size_t d = begin; d < end; ++d) {
    sizes[d - begin] = static_cast<std::uint32_t>(offsets_[d + 1] - offsets_[d]);
  }
  append_vector(bytes, sizes);
  // A count that a byte cannot hold is a zero here, and comes last.
  std::string small(entries, '\0');
  std::ranges::transform(std::span(counts_).subspan(first, entries), small.begin(),
                         [](float count) {
                           const auto whole = static_cast<int>(std::min(count, 255.0F));
                           return static_cast<char>(static_cast<float>(whole) == count ? whole : 0);
                         });
  bytes += small;
  const auto words = std::span(words_).subspan(first, entries);
  if (vocabulary_size_ <= kWordsInTwoBytes) {
    append_words<std::uint16_t>(bytes, words);
  } else {
    append_words<std::uint32_t>(bytes, words);
  }
  for (auto i = small.find('\0'); i != std::string::npos; i = small.find('\0', i + 1)) {
    append_value(bytes, counts_[first + i]);
  }
}

std::string_view Counts::unpack(std::string_view bytes) {
  ByteReader reader(bytes);
  offsets_.resize(1);
  for (const auto size : reader.vector<std::uint32_t>()) offsets_.push_back(offsets_.back() + size);
  const std::string_view small = reader.take(offsets_.back());
  counts_.resize(small.size());
  words_.resize(small.size());
  std::ranges::transform(small, counts_.begin(),
                         [](unsigned char count) { return static_cast<float>(count); });
  const std::uint32_t largest = vocabulary_size_ <= kWordsInTwoBytes
                                    ? read_words<std::uint16_t>(reader, words_)
                                    : read_words<std::uint32_t>(reader, words_);
  bool sound = words_.empty() || largest < vocabulary_size_;
  for (auto i = small.find('\0'); i != std::string_view::npos; i = small.find('\0', i + 1)) {
    counts_[i] = reader.value<float>();
    sound = sound && counts_[i] > 0 && std::isfinite(counts_[i]);
  }
  if (!sound) throw Error("a block of counts has a word or a count that is out of range");
  return reader.rest();
}

}  // namespace killick
