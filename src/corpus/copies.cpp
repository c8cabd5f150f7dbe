#include "corpus/copies.h"

#include <algorithm>

#include "base/random.h"

namespace killick {

std::vector<KeyedDocument> without_copies(const Counts& counts, Workers& workers) {
  std::vector<KeyedDocument> documents(counts.documents());
  workers.for_ranges(documents.size(), 1024, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t row = begin; row < end; ++row) {
      documents[row] = {.key = counts.fingerprint(row), .row = row};
    }
  });
  std::ranges::sort(documents, {}, &KeyedDocument::key);

  std::vector<KeyedDocument> kept;
  kept.reserve(documents.size());
  std::uint64_t repeat = 0;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    const auto [fingerprint, row] = documents[i];
    repeat = i > 0 && documents[i - 1].key == fingerprint ? repeat + 1 : 0;
    if (repeat > 0 && counts.words(row).size() >= kWordsThatProveACopy) continue;
    kept.push_back({.key = mix(fingerprint + repeat), .row = row});
  }
  return kept;
}

}  // namespace killick
