#include "killick/filters.h"

#include <algorithm>
#include <functional>
#include <map>

#include "base/hashing.h"

namespace killick {
namespace {

using Hashes = std::vector<std::uint64_t>;

void add_to(Hashes& hashes, const Hashes& more) {
  hashes.insert(hashes.end(), more.begin(), more.end());
  std::ranges::sort(hashes);
  hashes.erase(std::ranges::unique(hashes).begin(), hashes.end());
}

void remove_from(Hashes& hashes, const Hashes& unwanted) {
  std::erase_if(hashes, [&](auto hash) { return std::ranges::binary_search(unwanted, hash); });
}

Hashes hashes_of(std::span<const std::string> words) {
  Hashes hashes(words.size());
  std::ranges::transform(words, hashes.begin(), word_hash);
  return hashes;
}

}  // namespace

std::uint64_t word_hash(std::string_view word) { return xxh64(word); }

HiddenWords HiddenWords::of(std::span<const std::string> words,
                            std::span<const std::string> stems) {
  HiddenWords hidden;
  add_to(hidden.words, hashes_of(words));
  add_to(hidden.stems, hashes_of(stems));
  return hidden;
}

void HiddenWords::add(const HiddenWords& others) {
  add_to(words, others.words);
  add_to(stems, others.stems);
}

void HiddenWords::remove(const HiddenWords& others) {
  remove_from(words, others.words);
  remove_from(stems, others.stems);
}

bool HiddenWords::has_word(std::string_view word) const {
  return !words.empty() && std::ranges::binary_search(words, word_hash(word));
}

bool HiddenWords::has_stem(std::string_view stem) const {
  return !stems.empty() && std::ranges::binary_search(stems, word_hash(stem));
}

std::uint32_t RareWords::documents_with(std::uint64_t hash) const {
  const auto found = std::ranges::lower_bound(hashes, hash);
  return found != hashes.end() && *found == hash ? documents.at(found - hashes.begin()) : 0;
}

RareWords RareWords::after(std::span<const Sighting> sightings,
                           std::span<const std::uint64_t> known) const {
  std::map<std::uint64_t, std::uint32_t> counts;
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    counts.emplace_hint(counts.end(), hashes[i], documents.at(i));
  }
  for (const auto& [hash, seen] : sightings) counts[hash] += seen;
  for (const auto hash : known) counts.erase(hash);

  std::uint32_t forgotten = 0;
  if (counts.size() > kCapacity) {
    std::vector<std::uint32_t> ranked;
    ranked.reserve(counts.size());
    for (const auto& [hash, count] : counts) ranked.push_back(count);
    std::ranges::nth_element(ranked, ranked.begin() + kCapacity, std::greater{});
    forgotten = ranked[kCapacity];
  }
  RareWords result;
  for (const auto& [hash, count] : counts) {
    if (count <= forgotten) continue;
    result.hashes.push_back(hash);
    result.documents.push_back(count - forgotten);
  }
  return result;
}

}  // namespace killick
