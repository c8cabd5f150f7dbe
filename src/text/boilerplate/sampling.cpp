#include "text/boilerplate/sampling.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <tuple>

#include "base/atomic_sum.h"
#include "base/bytes.h"
#include "text/pieces.h"

namespace killick {

void DocumentCensus::add(const DocumentCensus& other) {
  std::ranges::transform(documents, other.documents, documents.begin(), std::plus{});
  std::ranges::transform(words, other.words, words.begin(), std::plus{});
}

std::string DocumentCensus::to_bytes() const {
  std::string bytes;
  append_values(bytes, std::span(documents));
  append_values(bytes, std::span(words));
  return bytes;
}

DocumentCensus DocumentCensus::from_bytes(std::string_view bytes) {
  ByteReader reader(bytes);
  return {.documents = reader.values<std::uint64_t>(2 * kBuckets),
          .words = reader.values<std::uint64_t>(kBuckets)};
}

void DocumentSample::add(std::uint64_t key, Document document) {
  const auto place = by_key.find(key);
  if (place == by_key.end()) {
    by_key.emplace(key, std::move(document));
    return;
  }
  // The same words may come in another order. Which is kept must not depend on which came first.
  Document& kept = place->second;
  const std::size_t copies = kept.copies + document.copies;
  if (std::tie(document.words, document.after_break) < std::tie(kept.words, kept.after_break)) {
    kept = std::move(document);
  }
  kept.copies = copies;
}

void DocumentSample::add(const DocumentSample& other) {
  for (const auto& [key, document] : other.by_key) add(key, document);
}

std::string DocumentSample::to_bytes() const {
  std::string bytes;
  for (const auto& [key, document] : by_key) {
    append_value(bytes, key);
    append_vector(bytes, document.words);
    append_values(bytes, std::span(document.after_break));
    append_value<std::uint64_t>(bytes, document.copies);
  }
  return bytes;
}

DocumentSample DocumentSample::from_bytes(std::string_view bytes) {
  DocumentSample sample;
  for (ByteReader reader(bytes); !reader.rest().empty();) {
    const auto key = reader.value<std::uint64_t>();
    Document document;
    document.words = reader.vector<std::uint32_t>();
    document.after_break = reader.values<std::uint8_t>(document.words.size());
    document.copies = reader.value<std::uint64_t>();
    sample.add(key, std::move(document));
  }
  return sample;
}

namespace boilerplate {
namespace {

constexpr std::size_t kBuckets = DocumentCensus::kBuckets;

// A footer on one row in fifty is then in ten documents of the sample even if all are long.
constexpr double kSampleWords = 1e6;
constexpr double kSampleDocuments = 16'000;
// The head is some pages long, so that their headers show.
constexpr std::size_t kHeadWords = 1600;
constexpr std::size_t kTailWords = 400;

// The sum of a document's words' values has their number in its low bits, and a hash above.
constexpr std::uint64_t kLengthMask = (std::uint64_t{1} << 24U) - 1;

std::vector<std::uint64_t> values_of(std::span<const Code> codes) {
  std::vector<std::uint64_t> values(codes.size());
  std::ranges::transform(codes, values.begin(),
                         [](Code code) { return (mix(code) & ~kLengthMask) | 1U; });
  return values;
}

std::size_t first_bucket(std::uint64_t key) { return key % kBuckets; }
std::size_t second_bucket(std::uint64_t key) { return kBuckets + (key / kBuckets % kBuckets); }

// The share of all keys that the sample takes. Copies take no room, so their buckets are left out.
double sampled_share(const DocumentCensus& census) {
  const std::size_t many = many_copies(census);
  double documents = 1;
  double words = 1;
  for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
    if (census.documents[bucket] >= many) continue;
    documents += static_cast<double>(census.documents[bucket]);
    words += static_cast<double>(census.words[bucket]);
  }
  return std::min(kSampleDocuments / documents, kSampleWords / words);
}

DocumentSample::Document shortened(std::span<const std::uint32_t> words,
                                   std::span<const Code> codes) {
  DocumentSample::Document document;
  const std::size_t size = std::min(words.size(), kHeadWords + 1 + kTailWords);
  document.words.resize(size);
  document.after_break.resize(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint32_t word = words[i < kHeadWords ? i : i + words.size() - size];
    document.words[i] = codes[word & ~kAfterBreak];
    document.after_break[i] = (word & kAfterBreak) != 0 ? 1 : 0;
  }
  if (size < words.size()) document.words[kHeadWords] = kCut;
  return document;
}

}  // namespace

std::vector<Code> codes_of(const Interner& words) {
  std::vector<Code> codes(words.size());
  for (std::size_t word = 0; word < codes.size(); ++word) codes[word] = code_of(words[word]);
  return codes;
}

std::size_t documents_in(const DocumentCensus& census) {
  return std::reduce(census.documents.begin(), census.documents.end()) / 2;
}

std::size_t many_copies(const DocumentCensus& census) {
  constexpr std::size_t kLeastCopies = 5;
  constexpr std::size_t kDocumentsForEachCopy = 500;
  return std::max(kLeastCopies, documents_in(census) / kDocumentsForEachCopy);
}

DocumentCensus census_of(const TokenStream& stream, std::span<const Code> codes) {
  DocumentCensus census;
  const auto add = add_atomically<std::uint64_t>;
  const auto count = [&](std::uint64_t sum) {
    if (sum == 0) return false;
    const std::uint64_t key = mix(sum);
    add(census.documents[first_bucket(key)], 1);
    add(census.documents[second_bucket(key)], 1);
    add(census.words[first_bucket(key)],
        std::min<std::uint64_t>(sum & kLengthMask, kHeadWords + kTailWords));
    return false;
  };
  stream.select_documents(values_of(codes), count, {});
  return census;
}

DocumentSample sample_of(const TokenStream& stream, std::span<const Code> codes,
                         const DocumentCensus& census) {
  const double share = sampled_share(census);
  const std::size_t many = many_copies(census);
  const auto wanted = [&](std::uint64_t sum) {
    const std::uint64_t key = mix(sum);
    if (sum == 0) return false;
    return unit_interval(key) < share ||
           ((sum & kLengthMask) <= kTailWords && census.documents[first_bucket(key)] >= many &&
            census.documents[second_bucket(key)] >= many);
  };
  DocumentSample sample;
  std::mutex mutex;
  stream.select_documents(values_of(codes), wanted, [&](std::uint64_t sum, auto words) {
    auto document = shortened(words, codes);
    const std::scoped_lock lock(mutex);
    sample.add(mix(sum), std::move(document));
  });
  return sample;
}

}  // namespace boilerplate
}  // namespace killick
