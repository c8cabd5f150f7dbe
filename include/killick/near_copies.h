// Near copies, such as a form letter with another name or sentence, of which learning counts one.
//
// Two documents *share* a word if it has the same positive count in both. However alike their
// topics, independent documents share at most about a third of their words, since that is the
// largest chance of any one positive Poisson count. With s words shared, and d other words in the
// document that has more, they are near copies if
//
//     s ≥ 8 + 2 d + min(8, d + r),
//
// where r is how many tokens repeat a word, in the document with more such. The first and last
// terms spare short texts and formulas, in which a word or two can change the subject. Repeats are
// the sign of a small stock of words, in which chance goes further.
//
// Pairs are found by MinHash (Broder, 1997). Each document has 16 keys, and two documents have any
// one of them in common with chance J⁴, where J is the Jaccard index of their words and counts. Of
// the documents with one key, the one of least rank is the *leader*. A document is left out if it
// is a near copy of one of its leaders. So the outcome depends only on the set of documents.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "killick/counts.h"

namespace killick {

struct Analyzer;

/// Only raw text that is cleaned has its near copies merged.
bool merges_near_copies(const Analyzer& analyzer);

bool are_near_copies(const Counts& first, std::size_t first_row, const Counts& second,
                     std::size_t second_row);

struct NearCopyKeys {
  static constexpr std::size_t kKeys = 16;

  std::array<std::uint64_t, kKeys> keys;
  /// Below 2⁶³. It is lower for fewer words, since the shortest letter is nearest to the bare form,
  /// and otherwise it is a hash of the content.
  std::uint64_t rank;
};

/// Nothing for a document that is too short to be a near copy.
std::optional<NearCopyKeys> near_copy_keys(const Counts& counts, std::size_t row);

/// For each row, the one of least rank among itself and those of its leaders of which it is a near
/// copy, and so on from that one. Rows with the same result are a *family*.
std::vector<std::size_t> near_copy_families(const Counts& counts);

}  // namespace killick
