// The documents that show a topic best.
//
// They are ranked by the topic's share times n / (n + n₀ / 2), where n is a document's tokens and
// n₀ the median, since a text of a word or two is wholly about anything and shows little. Copies
// and near copies of an earlier example are passed over. So are documents whose counts have a high
// cosine with an earlier one's, for as long as there are others.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "killick/counts.h"

namespace killick {

/// Up to `most` rows, the best first. `shares` has the topic's share of each row, which must be
/// above `least_share`.
std::vector<std::size_t> best_examples(const Counts& counts, std::span<const double> shares,
                                       double least_share, std::size_t most);

}  // namespace killick
