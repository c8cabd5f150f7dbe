// Turns documents into weighted observations in clusters, for means and regressions to be taken of.
//
// Duplicates of a document are one observation, but texts that are alike by chance are several.
// Documents are alike if they have the same counts of known words. They are duplicates if there are
// far more of them than the model's chance of those counts explains. A stock phrase such as
// "thanks" never is, since many people write it on their own.
//
// Texts that may be alike by chance can have been duplicated too. That shows in the other texts: if
// those usually come m times each, then m alike texts are taken for one observation.
//
// Duplicates go to the first of their clusters, even if they lie in different cells. Joining those
// clusters instead would let a few form letters chain them all into one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "killick/counts.h"
#include "killick/unbiased.h"

namespace killick {

/// What counts equally within a cell. The parts of each such unit count by their known words.
enum class Weight : std::uint8_t { kDocuments, kTokens, kClusters };

/// A row of the unbiased shares that an analysis uses. It must have known words. Cells, sources and
/// clusters are numbered from zero, and memory grows with the largest number.
struct Entry {
  std::size_t row = 0;
  std::size_t cell = 0;    // Its group and period.
  std::size_t source = 0;  // The whole document that it is, or is a part of.
  std::size_t cluster = 0;
};

/// Alike entries of one cell that are a single piece of evidence.
struct Observation {
  std::size_t row = 0;  // Of any of them.
  std::size_t cluster = 0;
  double weight = 0;  // Of them all.
};

struct ObservedCell {
  std::vector<Observation> observations;
  std::size_t documents = 0;  // Distinct sources.
};

/// Where an entry went.
struct Member {
  std::size_t cell = 0;
  std::size_t observation = 0;  // Its place in the cell.
  double weight = 0;            // The entry's own.
};

struct Observations {
  std::vector<ObservedCell> cells;
  std::vector<Member> members;  // One for each entry.
  std::size_t clusters = 0;
  std::size_t most_repeats = 0;  // The entries of the largest observation.
  bool has_duplicates = false;
};

/// Sums the counts of parts: part i goes to the row `rows[i]` of the result.
Counts join_parts(const Counts& parts, std::span<const std::size_t> rows);

/// A cluster for each entry, given its source and the number of its cluster's name, which is
/// negative if it has none. The parts of a source stay together even if their names differ. The
/// clusters are in the order of their first names, and those without a name come last.
std::vector<std::size_t> join_clusters(std::span<const std::size_t> sources,
                                       std::span<const std::int64_t> names);

/// The weight of each entry.
std::vector<double> entry_weights(const UnbiasedShares& shares, std::span<const Entry> entries,
                                  Weight weight);

/// The clusters are `named` unless each is a source.
Observations observe(const UnbiasedShares& shares, std::span<const Entry> entries, Weight weight,
                     bool named);

}  // namespace killick
