// The themes' seed words, as a PassRunner numbers them. `columns` are the runner's words: for each,
// in rising order, its column in the counts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "killick/options.h"
#include "killick/table.h"

namespace killick {

/// For each theme or each topic, its seed words.
using Seeds = std::vector<std::vector<std::size_t>>;

/// Throws Error for a bad name or a theme with no word left.
Seeds find_seeds(const std::vector<Theme>& themes, const std::vector<std::string>& vocabulary,
                 const std::vector<std::uint32_t>& columns, std::vector<std::string>& warnings);

/// Those of a model's rows that the runner has.
std::vector<std::size_t> seeds_among(const std::vector<std::size_t>& rows,
                                     const std::vector<std::uint32_t>& columns);

double sum_over(const std::vector<std::size_t>& words, const std::vector<double>& by_word);

/// In a table of words × topics, sets each seed word's entries to zero for the other topics.
void confine_seeds(const Seeds& by_topic, Matrix& table);

}  // namespace killick
