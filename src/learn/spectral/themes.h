// Seeded topics. A theme's anchor is the mean of its seed words' points, weighted by their tokens.
//
// Written as a combination of the free anchors, that point may be mostly one of them, and then
// takes its place if the seeds are prominent words of that topic. Otherwise the theme is too narrow
// to show in the subspace, and would only take over some larger subject that it touches. Such a
// theme starts as its seeds alone, in place of the subspace's last dimension, and refinement brings
// it the words that go with them. It could go on to take the larger subject around it, so its
// prior is cut once it outgrows a few times the documents that hold its seeds. Which words any
// theme may have is the matter of ceilings.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "killick/fit.h"
#include "passes/word_totals.h"

namespace killick {

/// For each theme or each topic, its seed words as a PassRunner numbers them.
using Seeds = std::vector<std::vector<std::size_t>>;

/// `columns` are the runner's words. Throws Error for a bad name or a theme with no word left.
Seeds find_seeds(const std::vector<Theme>& themes, const std::vector<std::string>& vocabulary,
                 const std::vector<std::uint32_t>& columns, std::vector<std::string>& warnings);

/// Gives each theme's first word the theme's point, and puts it among the anchors if it can take a
/// place there. Returns the themes that cannot.
Seeds place_themes(Seeds themes, const WordTotals& totals, Matrix& points,
                   std::vector<std::size_t>& anchors);

double sum_over(const std::vector<std::size_t>& words, const std::vector<double>& by_word);

/// Of the tokens, for a narrow theme, given the sum of its seeds' document frequencies.
double largest_share(double seed_documents, double documents);

/// In a table of words × topics, sets each seed word's entries to zero for the other topics.
void confine_seeds(const Seeds& by_topic, Matrix& table);

}  // namespace killick
