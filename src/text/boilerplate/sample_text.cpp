#include "text/boilerplate/sample_text.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>
#include <utility>

namespace killick::boilerplate {
namespace {

// Fewer documents may share a passage because they quote one another.
constexpr std::size_t kLeastDocuments = 4;
constexpr std::size_t kDocumentsForEach = 200;

// A shingle's hash above its place, sorted, for each shingle that may occur so many times. Most
// occur once, and a table of small counters rules those out much faster than sorting would.
std::vector<std::uint64_t> likely_frequent(const std::vector<Code>& words, std::size_t times) {
  constexpr std::size_t kFull = std::numeric_limits<std::uint8_t>::max();
  std::vector<std::uint8_t> counters(std::bit_ceil(words.size() / 2));
  const auto for_each_shingle = [&](auto visit) {
    for (std::size_t place = 0; place + kShingleWords <= words.size(); ++place) {
      const std::uint32_t hash = shingle_at(&words[place]);
      visit(place, hash, counters[(hash >> 1U) & (counters.size() - 1)]);
    }
  };
  for_each_shingle([](auto, auto, std::uint8_t& counter) { counter += counter < kFull ? 1 : 0; });
  std::vector<std::uint64_t> found;
  for_each_shingle([&](std::size_t place, std::uint64_t hash, std::uint8_t counter) {
    if (counter < std::min(times, kFull)) return;
    const auto shingle = std::span(words).subspan(place, kShingleWords);
    const bool is_whole = std::ranges::count(shingle, kCut) == 0 &&
                          std::ranges::count(shingle.subspan(1), kStart) == 0;
    if (is_whole) found.push_back((hash << 32U) | place);
  });
  std::ranges::sort(found);
  return found;
}

void find_frequent(SampleText& text) {
  const auto likely = likely_frequent(text.words, text.least_documents);
  std::vector<std::pair<std::size_t, std::vector<Place>>> found;
  for (auto begin = likely.begin(), end = begin; begin != likely.end(); begin = end) {
    while (end != likely.end() && *end >> 32U == *begin >> 32U) ++end;
    if (std::cmp_less(end - begin, text.least_documents)) continue;
    std::vector<Place> places;
    std::size_t documents = 0;
    Place next_document = 0;
    for (const auto entry : std::span(begin, end)) {
      places.push_back(static_cast<Place>(entry));
      if (places.back() < next_document) continue;
      ++documents;
      next_document = text.starts[text.document_at(places.back()) + 1];
    }
    if (documents < text.least_documents) continue;
    for (const Place place : places) std::fill_n(&text.shared[place], kShingleWords, 1);
    found.emplace_back(documents, std::move(places));
  }
  std::ranges::sort(found, {}, [&](const auto& one) {
    return std::pair(text.documents() - one.first, shingle_at(&text.words[one.second.front()]));
  });
  for (auto& [documents, places] : found) text.frequent.push_back(std::move(places));
}

}  // namespace

SampleText::SampleText(const DocumentSample& sample)
    : starts{0},
      least_documents(std::max(kLeastDocuments, sample.by_key.size() / kDocumentsForEach)) {
  for (const auto& [key, document] : sample.by_key) {
    starts.push_back(starts.back() + static_cast<Place>(document.words.size() + 2));
    copies.push_back(document.copies);
  }
  words.resize(starts.back(), kEnd);
  after_break.resize(words.size());
  shared.resize(words.size());
  taken.resize(words.size());
  auto start = starts.begin();
  for (const auto& [key, document] : sample.by_key) {
    words[*start] = kStart;
    std::ranges::copy(document.words, &words[*start + 1]);
    std::ranges::copy(document.after_break, &after_break[*start + 1]);
    ++start;
  }
  for (Place place = 0; place < words.size(); ++place) {
    if (words[place] == kEnd || words[place] == kCut) stops.push_back(place);
  }
  find_frequent(*this);
}

std::size_t SampleText::document_at(Place place) const {
  return std::ranges::upper_bound(starts, place) - starts.begin() - 1;
}

void SampleText::take(const Matcher& matcher) {
  for (std::size_t d = 0; d < documents(); ++d) {
    const std::size_t size = starts[d + 1] - starts[d];
    std::ignore = matcher.mark({&words[starts[d]], size}, {&taken[starts[d]], size});
  }
}

WordCounts::WordCounts(const SampleText& text) {
  constexpr std::size_t kMostEntries = std::size_t{1} << 17U;
  entries_.resize(std::min(kMostEntries, std::bit_ceil(4 * text.words.size())));
  for (std::size_t d = 0; d < text.documents(); ++d) {
    const auto number = static_cast<std::uint16_t>(d + 1);
    for (Place place = text.starts[d]; place < text.starts[d + 1]; ++place) {
      Entry& entry = entries_[text.words[place] & (entries_.size() - 1)];
      ++entry.tokens;
      entry.documents += std::exchange(entry.last_document, number) != number ? 1 : 0;
    }
  }
}

}  // namespace killick::boilerplate
