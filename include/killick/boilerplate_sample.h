// Learning boilerplate from documents that no one TextCounter holds, as on a cluster:
//
//     1. add up TextCounter::census over the parts of the corpus;
//     2. add up TextCounter::sample, given that census;
//     3. call learn_boilerplate;
//     4. add up TextCounter::documents_with_boilerplate, to fill in each passage's `documents`.
//
// A document's key is a hash of its words, and the key alone decides whether it is in the sample.
// So the result does not depend on how the corpus was parted, and TextCounter::analyze gets the
// same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "killick/boilerplate.h"

namespace killick {

/// How many documents and words have keys in each of some buckets. It tells how large a share of
/// the keys a sample can take, and which may be those of documents with many copies.
struct DocumentCensus {
  static constexpr std::size_t kBuckets = std::size_t{1} << 14U;

  /// A document is in two buckets, by different bits of its key.
  std::vector<std::uint64_t> documents = std::vector<std::uint64_t>(2 * kBuckets);
  /// Those that a sample would hold, by the first of these buckets.
  std::vector<std::uint64_t> words = std::vector<std::uint64_t>(kBuckets);

  void add(const DocumentCensus& other);

  /// For sending to another process. Reading throws Error.
  [[nodiscard]] std::string to_bytes() const;
  static DocumentCensus from_bytes(std::string_view bytes);
};

/// About a million words at most, however large the corpus is.
struct DocumentSample {
  struct Document {
    /// Hashes. A long document lacks its middle.
    std::vector<std::uint32_t> words;
    /// For each word, whether punctuation stands before it.
    std::vector<std::uint8_t> after_break;
    std::size_t copies = 1;
  };

  std::map<std::uint64_t, Document> by_key;

  void add(std::uint64_t key, Document document);
  void add(const DocumentSample& other);

  [[nodiscard]] std::string to_bytes() const;
  static DocumentSample from_bytes(std::string_view bytes);
};

/// The passages have no quotations, and their documents are not yet counted.
std::vector<Boilerplate> learn_boilerplate(const DocumentCensus& census,
                                           const DocumentSample& sample);

}  // namespace killick
