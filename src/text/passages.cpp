#include "text/passages.h"

#include <algorithm>
#include <cmath>

#include "corpus/duplicates.h"
#include "corpus/near_copy_search.h"

namespace killick {
namespace {

// Three or four sentences. Longer passages let authors back in as topics, and shorter ones give
// topics that are turns of phrase.
constexpr std::size_t kPassageWords = 40;

// With less, long documents have little say, and learning's own length cap deals with them.
constexpr double kLeastLongShare = 0.25;

// A document may count for this many median ones, as under the length cap of a small corpus.
constexpr std::uint64_t kMedians = 10;
// Among short texts that would be a passage or two. There it may count for this part of the corpus,
// which is too little to earn a topic of its own, up to the length of a long speech.
constexpr std::uint64_t kPartsOfCorpus = 50;
constexpr std::uint64_t kMostAmongShortTexts = 2000;

std::uint64_t median_of(const DocumentLengths& lengths) {
  std::uint64_t documents = 0;
  for (const auto& [length, count] : lengths) documents += count;
  std::uint64_t so_far = 0;
  for (const auto& [length, count] : lengths) {
    so_far += count;
    if (2 * so_far >= documents) return length;
  }
  return 0;
}

std::uint64_t most_words_of_one(const DocumentLengths& lengths) {
  const std::uint64_t by_median = kMedians * median_of(lengths);
  std::uint64_t corpus = 0;
  for (const auto& [length, count] : lengths) corpus += count * std::min(length, by_median);
  return std::max(by_median, std::min(corpus / kPartsOfCorpus, kMostAmongShortTexts));
}

// Text that was written out from counts has each word's occurrences side by side, and its passages
// would show only the order of the words. In running text hardly any word follows itself.
bool is_running_text(std::span<const std::uint32_t> words) {
  constexpr std::size_t kWordsForEachRepeat = 5;
  std::size_t repeats = 0;
  for (std::size_t i = 1; i < words.size(); ++i) repeats += words[i] == words[i - 1] ? 1 : 0;
  return repeats * kWordsForEachRepeat < words.size();
}

}  // namespace

Passages Passages::for_lengths(const DocumentLengths& lengths) {
  const std::uint64_t most = most_words_of_one(lengths);
  double in_long = 0;
  double in_short = 0;
  for (const auto& [length, count] : lengths) {
    if (length >= kLongDocument) {
      in_long += static_cast<double>(count * std::min(length, most));
    } else {
      in_short += static_cast<double>(count * length);
    }
  }
  if (in_long == 0 || in_long < kLeastLongShare * (in_long + in_short)) return {};
  return {.words = kPassageWords, .most_words = most};
}

bool may_be_cut(const Analyzer& analyzer) { return analyzer.options.clean && analyzer.from_text(); }

Passages passages_for(const StoredCounts& counts, const CorpusUsage& usage,
                      const std::vector<std::uint32_t>& kept, const Storage& storage,
                      Workers& workers) {
  double tokens = 0;
  for (const auto word : kept) tokens += usage.of_word[word].tokens;
  // Half leaves room for the documents that the limits make alike, or leave with one word.
  if (usage.long_tokens < kLeastLongShare * tokens / 2) return {};
  DocumentLengths lengths;
  const auto near_copies = find_near_copies(counts, storage, workers);
  const auto add = [&](const Counts& some, std::size_t row, std::uint64_t print,
                       std::size_t times) {
    if (std::ranges::binary_search(near_copies, print)) return;
    if (const double length = some.length(row); length >= 2) lengths[std::llround(length)] += times;
  };
  Duplicates(counts, storage.for_one_store(), workers).for_each_distinct(workers, add);
  return Passages::for_lengths(lengths);
}

std::vector<std::span<const std::uint32_t>> cut_into_passages(std::span<const std::uint32_t> words,
                                                              const Passages& passages) {
  const std::size_t length = words.size();
  if (!passages.used() || length < Passages::kLongDocument || !is_running_text(words)) {
    return {words};
  }
  const std::size_t all = std::max<std::size_t>(1, length / passages.words);
  const std::size_t used = std::clamp<std::size_t>(passages.most_words / passages.words, 1, all);
  std::vector<std::span<const std::uint32_t>> cut;
  cut.reserve(used);
  for (std::size_t i = 0; i < used; ++i) {
    const std::size_t place = ((2 * i) + 1) * all / (2 * used);
    const std::size_t begin = place * length / all;
    cut.push_back(words.subspan(begin, ((place + 1) * length / all) - begin));
  }
  return cut;
}

}  // namespace killick
