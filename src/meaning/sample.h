// Which embedded documents count, and the sample from which the landmarks are learned.
//
// Documents with the same words count once, as they do without embeddings, since an encoder may
// give one text slightly different embeddings. Only those of a word or two are told apart by their
// embeddings. Everything is chosen by hashes of the content, so the order has no effect.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/embeddings.h"
#include "killick/stored.h"

namespace killick {

struct EmbeddedSample {
  /// For each document of the corpus.
  std::vector<bool> is_counted;
  std::size_t copies = 0;
  std::size_t near_copies = 0;

  /// Counted documents that have embeddings, in a random order, and those at unit length.
  Counts counts;
  std::vector<float> directions;
  std::size_t dimensions = 0;

  [[nodiscard]] Embeddings embeddings() const {
    return {directions.data(), counts.documents(), dimensions};
  }
  [[nodiscard]] double median_length() const;
};

EmbeddedSample sample_of(const StoredCorpus& corpus, const Embeddings& embeddings,
                         const Storage& storage, Workers& workers);

}  // namespace killick
