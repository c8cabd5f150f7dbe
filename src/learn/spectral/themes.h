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
#include <vector>

#include "killick/tuning.h"
#include "killick/workers.h"
#include "learn/seeds.h"
#include "passes/word_totals.h"

namespace killick {

/// Gives each theme's first word the theme's point, and puts it among the anchors if it can take a
/// place there. Returns the themes that cannot.
Seeds place_themes(Seeds themes, const WordTotals& totals, const Tuning& tuning, Matrix& points,
                   std::vector<std::size_t>& anchors, Workers& workers);

/// Of the tokens, for a narrow theme, given the sum of its seeds' document frequencies.
double largest_share(double seed_documents, double documents, const Tuning& tuning);

}  // namespace killick
