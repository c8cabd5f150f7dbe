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

constexpr std::size_t kWordsThatTell = 3;
// Few enough that an encoder's rounding seldom changes one.
constexpr std::size_t kComparisons = 24;

struct Keyed {
  std::uint64_t identity;
  std::uint64_t embedding;  // A hash, which decides among documents of one identity.
  std::size_t row;
  bool is_embedded;
  bool is_near_copy;
  bool is_blank;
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
  const auto near_copies = merges_near_copies(corpus.analyzer)
                               ? find_near_copies(stored, storage, workers)
                               : std::vector<std::uint64_t>();
  std::vector<Keyed> rows(stored.documents());
  workers.for_each(stored.blocks(), [&](std::size_t block, std::size_t worker) {
    if (worker == 0) workers.poll();
    const Counts some = stored.read(block);
    std::vector<float> direction(embeddings.dimensions());
    const std::string_view bytes(reinterpret_cast<const char*>(direction.data()),
                                 direction.size() * sizeof(float));
    for (std::size_t d = 0; d < some.documents(); ++d) {
      const std::size_t row = stored.first_row(block) + d;
      const bool is_embedded = embeddings.read(row, direction);
      const std::uint64_t print = some.fingerprint(d);
      const bool tells = some.words(d).size() >= kWordsThatTell;
      rows[row] = {
          .identity = tells ? print : rough_hash(direction, print),
          .embedding = xxh64(bytes),
          .row = row,
          .is_embedded = is_embedded,
          .is_near_copy = std::ranges::binary_search(near_copies, print),
          .is_blank = !corpus.analyzer.from_counts() && !corpus.blank.empty() && corpus.blank[row]};
    }
  });
  std::ranges::sort(rows, {}, [](const Keyed& one) {
    return std::tuple(one.identity, one.is_blank, !one.is_embedded, one.embedding);
  });
  return rows;
}

}  // namespace

double EmbeddedSample::median_length() const {
  std::vector<double> lengths(counts.documents());
  for (std::size_t d = 0; d < lengths.size(); ++d) lengths[d] = counts.length(d);
  std::ranges::sort(lengths);
  return lengths.empty() ? 0 : lengths[lengths.size() / 2];
}

EmbeddedSample sample_of(const StoredCorpus& corpus, const Embeddings& embeddings,
                         const Storage& storage, Workers& workers) {
  const StoredCounts& stored = corpus.counts;
  EmbeddedSample sample;
  sample.dimensions = embeddings.dimensions();
  sample.is_counted.resize(stored.documents());
  const std::size_t numbers =
      sample.dimensions + (2 * stored.entries() / std::max<std::size_t>(stored.documents(), 1));
  const std::size_t most = std::clamp(kMostNumbers / numbers, kLeastDocuments, kMostDocuments);

  std::vector<std::size_t> chosen;
  const std::vector<Keyed> rows = keyed_rows(corpus, embeddings, storage, workers);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].is_blank) continue;
    if (rows[i].is_near_copy) {
      ++sample.near_copies;
    } else if (i > 0 && rows[i].identity == rows[i - 1].identity) {
      ++sample.copies;
    } else {
      sample.is_counted[rows[i].row] = true;
      if (rows[i].is_embedded && chosen.size() < most) chosen.push_back(rows[i].row);
    }
  }

  std::vector<std::size_t> in_order = chosen;
  std::ranges::sort(in_order);
  const StoredCorpus selected = corpus.select(in_order);
  const Counts counts = selected.counts.read(0, selected.counts.blocks());
  sample.counts = Counts(stored.vocabulary_size());
  sample.directions.resize(chosen.size() * sample.dimensions);
  for (std::size_t d = 0; d < chosen.size(); ++d) {
    const std::size_t place = std::ranges::lower_bound(in_order, chosen[d]) - in_order.begin();
    sample.counts.add_document(counts.words(place), counts.counts(place));
    std::ignore = embeddings.read(
        chosen[d], std::span(sample.directions).subspan(d * sample.dimensions, sample.dimensions));
  }
  return sample;
}

}  // namespace killick
