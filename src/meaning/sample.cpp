#include "meaning/sample.h"

#include <algorithm>
#include <string_view>
#include <tuple>

#include "base/hashing.h"
#include "corpus/near_copy_search.h"
#include "killick/near_copies.h"

namespace killick {
namespace {

// The sample has up to so many documents, or fewer if they are long or have many dimensions.
constexpr std::size_t kMostDocuments = 32'768;
constexpr std::size_t kLeastDocuments = 2048;
constexpr std::size_t kMostNumbers = 13'000'000;

constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63U;
constexpr std::size_t kWordsThatTell = 3;
// Few enough that an encoder's rounding seldom changes one.
constexpr std::size_t kComparisons = 24;

struct Keyed {
  EmbeddedKey key;
  std::size_t row;
  bool is_near_copy;
};

std::uint64_t rough_hash(std::span<const float> direction, std::uint64_t seed) {
  std::string signs;
  for (std::size_t i = 0; i < kComparisons && (2 * i) + 1 < direction.size(); ++i) {
    signs += direction[2 * i] > direction[(2 * i) + 1] ? '>' : '<';
  }
  return xxh64(signs, seed);
}

std::vector<Keyed> keyed_rows(const StoredCorpus& corpus, const Embeddings& embeddings,
                              const Storage& storage, Workers& workers) {
  const StoredCounts& stored = corpus.counts;
  std::ignore = storage.left_after(static_cast<double>(sizeof(Keyed) * stored.documents()));
  const auto near_copies = merges_near_copies(corpus.analyzer)
                               ? find_near_copies(stored, storage, workers)
                               : std::vector<std::uint64_t>();
  std::vector<Keyed> rows(stored.documents());
  workers.for_each(stored.blocks(), [&](std::size_t block, std::size_t worker) {
    if (worker == 0) workers.poll();
    const Counts some = stored.read(block);
    const std::size_t first = stored.first_row(block);
    const std::vector<EmbeddedKey> keys = embedded_keys(some, embeddings, first);
    for (std::size_t d = 0; d < keys.size(); ++d) {
      rows[first + d] = {
          .key = keys[d],
          .row = first + d,
          .is_near_copy = std::ranges::binary_search(near_copies, some.fingerprint(d))};
    }
  });
  if (!corpus.analyzer.from_counts() && !corpus.blank.empty()) {
    std::erase_if(rows, [&](const Keyed& one) { return corpus.blank[one.row]; });
  }
  std::ranges::sort(
      rows, {}, [](const Keyed& one) { return std::pair(one.key.identity, one.key.preference); });
  return rows;
}

}  // namespace

std::vector<EmbeddedKey> embedded_keys(const Counts& counts, const Embeddings& embeddings,
                                       std::size_t begin) {
  if (begin + counts.documents() > embeddings.rows()) {
    embeddings.check_rows(begin + counts.documents());
  }
  std::vector<float> direction(embeddings.dimensions());
  const std::string_view bytes(reinterpret_cast<const char*>(direction.data()),
                               direction.size() * sizeof(float));
  std::vector<EmbeddedKey> keys(counts.documents());
  for (std::size_t d = 0; d < keys.size(); ++d) {
    const bool is_embedded = embeddings.read(begin + d, direction);
    const std::uint64_t print = counts.fingerprint(d);
    const bool tells = counts.words(d).size() >= kWordsThatTell;
    keys[d] = {.identity = static_cast<std::int64_t>(tells ? print : rough_hash(direction, print)),
               .preference = is_embedded ? static_cast<std::int64_t>(xxh64(bytes) | kSignBit) : 0};
  }
  return keys;
}

std::size_t landmark_sample_size(std::size_t dimensions, std::size_t documents,
                                 std::size_t entries) {
  const std::size_t numbers = dimensions + (2 * entries / std::max<std::size_t>(documents, 1));
  return std::clamp(kMostNumbers / std::max<std::size_t>(numbers, 1), kLeastDocuments,
                    kMostDocuments);
}

EmbeddedSample sample_of(const StoredCorpus& corpus, const Embeddings& embeddings,
                         const Storage& storage, Workers& workers) {
  const StoredCounts& stored = corpus.counts;
  embeddings.check_rows(stored.documents());
  const std::size_t most =
      landmark_sample_size(embeddings.dimensions(), stored.documents(), stored.entries());
  const std::vector<Keyed> rows = keyed_rows(corpus, embeddings, storage, workers);
  EmbeddedSample sample;
  sample.is_counted.resize(stored.documents());
  sample.left_out.blank = stored.documents() - rows.size();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].is_near_copy) {
      ++sample.left_out.near_copies;
    } else if (i > 0 && rows[i].key.identity == rows[i - 1].key.identity) {
      ++sample.left_out.copies;
    } else {
      sample.is_counted[rows[i].row] = true;
      ++sample.counted;
      if (rows[i].key.preference < 0 && ++sample.embedded <= most)
        sample.rows.push_back(rows[i].row);
    }
  }

  std::vector<std::size_t> in_order = sample.rows;
  std::ranges::sort(in_order);
  const StoredCorpus selected = corpus.select(in_order);
  const Counts counts = selected.counts.read(0, selected.counts.blocks());
  sample.counts = Counts(stored.vocabulary_size());
  for (const std::size_t row : sample.rows) {
    const std::size_t place = std::ranges::lower_bound(in_order, row) - in_order.begin();
    sample.counts.add_document(counts.words(place), counts.counts(place));
  }
  return sample;
}

}  // namespace killick
