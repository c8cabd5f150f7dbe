#include "text/boilerplate/matcher.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace killick::boilerplate {
namespace {

struct Hit {
  std::size_t passage;
  std::size_t place;
};

std::size_t hits_needed(const Boilerplate& passage) {
  constexpr std::size_t kLeastHits = 4;
  constexpr std::size_t kShinglesForEachHit = 4;
  const std::size_t all = passage.shingles.size();
  return std::max(std::min(all, kLeastHits), all / kShinglesForEachHit);
}

void mark_match(const Boilerplate& passage, std::span<const Hit> hits,
                std::span<const Code> document, std::span<std::uint8_t> taken) {
  if (passage.keeps_slots) {
    for (const Hit& hit : hits) std::ranges::fill(taken.subspan(hit.place, kShingleWords), 1);
    return;
  }
  const std::size_t first = hits.front().place;
  const std::size_t last = hits.back().place;
  std::size_t begin = first;
  for (std::size_t away = 1; away <= std::min(passage.reach, first); ++away) {
    if (link_of(&document[first], document[first - away]) != passage.opening) continue;
    begin -= away;
    break;
  }
  std::size_t end = last + kShingleWords;
  for (std::size_t away = 0; away < std::min(passage.reach, document.size() - end); ++away) {
    if (link_of(&document[last], document[end + away]) != passage.closing) continue;
    end += away + 1;
    break;
  }
  std::ranges::fill(taken.subspan(begin, end - begin), 1);
}

}  // namespace

Matcher::Matcher(std::vector<Boilerplate> passages) : passages_(std::move(passages)) {
  // A table that is nearly empty answers most words without a branch that is taken wrongly.
  constexpr std::size_t kSparseness = 32;
  constexpr std::size_t kLargestSparseTable = std::size_t{1} << 15U;
  std::size_t hashes = 1;
  for (const Boilerplate& passage : passages_) hashes += passage.shingles.size();
  slots_.resize(
      std::bit_ceil(std::max(2 * hashes, std::min(kSparseness * hashes, kLargestSparseTable))));
  for (std::uint32_t passage = 0; passage < passages_.size(); ++passage) {
    for (const auto hash : passages_[passage].shingles) {
      std::size_t slot = hash >> 1U;
      while (slots_[slot &= slots_.size() - 1].hash != 0) ++slot;
      slots_[slot] = {.hash = hash, .passage = passage};
    }
  }
}

template <class Visit>
void Matcher::for_each_passage_with(std::uint32_t hash, Visit visit) const {
  for (std::size_t slot = hash >> 1U; slots_[slot &= slots_.size() - 1].hash != 0; ++slot) {
    if (slots_[slot].hash == hash) visit(slots_[slot].passage);
  }
}

void Matcher::mark_placeholder(std::span<const Code> document, std::span<std::uint8_t> taken,
                               std::vector<std::size_t>& found) const {
  std::array<Code, kLongestPlaceholder> rest{};
  std::size_t size = 0;
  for (std::size_t i = 0; i < document.size(); ++i) {
    if (taken[i] != 0 || !is_word(document[i])) continue;
    if (size == rest.size()) return;
    rest[size++] = document[i];
  }
  for_each_passage_with(hash_of_all({rest.data(), size}), [&](std::size_t number) {
    const Boilerplate& passage = passages_[number];
    if (passage.kind != BoilerplateKind::kPlaceholder || passage.words != size) return;
    std::ranges::fill(taken, 1);
    found.push_back(number);
  });
}

std::vector<std::size_t> Matcher::mark(std::span<const Code> document,
                                       std::span<std::uint8_t> taken) const {
  std::vector<Hit> hits;
  for (std::size_t place = 0; place + kShingleWords <= document.size(); ++place) {
    for_each_passage_with(shingle_at(&document[place]), [&](std::size_t passage) {
      if (passages_[passage].kind == BoilerplateKind::kPlaceholder) return;
      hits.push_back({.passage = passage, .place = place});
    });
  }
  if (!std::ranges::is_sorted(hits, {}, &Hit::passage)) {
    std::ranges::sort(hits, {}, [](const Hit& hit) { return std::pair(hit.passage, hit.place); });
  }
  std::vector<std::size_t> found;
  for (auto begin = hits.begin(), end = begin; begin != hits.end(); begin = end) {
    const Boilerplate& passage = passages_[begin->passage];
    for (++end; end != hits.end() && end->passage == begin->passage; ++end) {
      if (end->place - (end - 1)->place > kShingleWords + passage.reach) break;
    }
    if (std::cmp_less(end - begin, hits_needed(passage))) continue;
    mark_match(passage, {begin, end}, document, taken);
    if (found.empty() || found.back() != begin->passage) found.push_back(begin->passage);
  }
  mark_placeholder(document, taken, found);
  return found;
}

}  // namespace killick::boilerplate
