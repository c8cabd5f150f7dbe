#include "killick/observations.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "killick/error.h"

namespace killick {
namespace {

// The most distinct words of a stock phrase. Learning draws the line at the same place.
constexpr std::uint32_t kStockPhraseWords = 3;
// A text is improbable if chance would give it fewer repeats than this, which rounds to none.
constexpr double kImprobableRepeats = 0.5;
// So many improbable texts show how often texts are usually duplicated.
constexpr std::size_t kLeastImprobable = 10;
// A few texts that come very often say nothing of the rest, so the numbers of repeats are capped at
// twice this quantile.
constexpr double kUsualQuantile = 0.9;
// Real words go together more than the model knows, so chance is allowed this many times its
// expected repeats, and this many standard deviations on top.
constexpr double kChanceMargin = 3;
// The odds against chance at which a factor common to all numbers of repeats is believed.
constexpr double kCommonFactorOdds = 100;

using Members = std::vector<std::vector<std::size_t>>;

/// For each key from zero to the largest, the places of the items that have it.
template <class Items, class Key>
Members members_by(const Items& items, Key key) {
  Members members;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::size_t own = std::invoke(key, items[i]);
    if (own >= members.size()) members.resize(own + 1);
    members[own].push_back(i);
  }
  return members;
}

/// One more than the largest value of a field.
template <class Item>
std::size_t bound_of(std::span<const Item> items, std::size_t Item::* field) {
  std::size_t bound = 0;
  for (const Item& item : items) bound = std::max(bound, (item.*field) + 1);
  return bound;
}

/// An entry, in an order that the order of the rows does not decide.
struct SortedEntry {
  std::uint64_t fingerprint;
  std::size_t cell;
  std::size_t cluster;
  std::size_t entry;

  bool operator<(const SortedEntry& other) const {
    if (fingerprint != other.fingerprint) return fingerprint < other.fingerprint;
    return std::tie(cell, cluster, entry) < std::tie(other.cell, other.cluster, other.entry);
  }
};

/// All the entries that are alike.
struct Text {
  std::size_t row;
  std::size_t first_cluster;
  std::size_t originals = 0;
  bool duplicated = false;
};

/// The alike entries of one cell, which are a range of the sorted entries.
struct AlikeSet {
  std::size_t text;
  std::size_t cell;
  std::size_t begin;
  std::size_t size = 0;
  bool improbable = false;
  std::size_t originals = 1;
};

double quantile(std::vector<double> values, double level) {
  std::ranges::sort(values);
  const double place = level * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const std::size_t above = std::min(below + 1, values.size() - 1);
  return std::lerp(values[below], values[above], place - static_cast<double>(below));
}

/// How the improbable texts of a cell repeat.
struct UsualRepeats {
  double cap = 0;
  double factor = 1;  // By which such duplication multiplies the variance of a mean.

  explicit UsualRepeats(const std::vector<double>& repeats) {
    if (repeats.size() < kLeastImprobable) return;
    cap = 2 * quantile(repeats, kUsualQuantile);
    double sum = 0;
    double squares = 0;
    for (const double count : repeats) {
      const double capped = std::min(count, cap);
      sum += capped;
      squares += capped * capped;
    }
    factor = std::nearbyint(squares / sum);
  }

  /// How many originals lie behind so many alike texts.
  [[nodiscard]] std::size_t originals(double repeats, bool improbable) const {
    if (factor > 1 && improbable && repeats <= cap) return 1;
    return std::max<std::size_t>(static_cast<std::size_t>(repeats / factor), 1);
  }
};

class DuplicateFinder {
 public:
  DuplicateFinder(const UnbiasedShares& shares, std::span<const Entry> entries, bool named)
      : shares_(shares), entries_(entries) {
    find_sets();
    count_originals(common_factor(named));
    mark_duplicated_texts();
  }

  /// Deals each set evenly among its originals.
  [[nodiscard]] Observations observations(std::span<const double> weights) const {
    Observations result;
    result.cells.resize(bound_of(entries_, &Entry::cell));
    result.members.resize(entries_.size());
    for (const AlikeSet& set : sets_) {
      const Text& text = texts_[set.text];
      const std::size_t originals = text.duplicated ? 1 : set.originals;
      std::size_t place = 0;
      for (std::size_t original = 0; original < originals; ++original) {
        const std::size_t first = place;
        const std::size_t own_cluster = sorted_[set.begin + first].cluster;
        Observation observation{.row = entries_[sorted_[set.begin + first].entry].row,
                                .cluster = text.duplicated ? text.first_cluster : own_cluster};
        for (; place * originals / set.size == original; ++place) {
          const std::size_t entry = sorted_[set.begin + place].entry;
          observation.weight += weights[entry];
          result.members[entry] = {.cell = set.cell,
                                   .observation = result.cells[set.cell].observations.size(),
                                   .weight = weights[entry]};
        }
        result.cells[set.cell].observations.push_back(observation);
        result.most_repeats = std::max(result.most_repeats, place - first);
        if (place - first > 1 || observation.cluster != own_cluster) result.has_duplicates = true;
      }
    }
    return result;
  }

 private:
  void find_sets() {
    sorted_.reserve(entries_.size());
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const Entry& entry = entries_[i];
      sorted_.push_back({.fingerprint = shares_.fingerprints[entry.row],
                         .cell = entry.cell,
                         .cluster = entry.cluster,
                         .entry = i});
    }
    std::sort(sorted_.begin(), sorted_.end());  // NOLINT(modernize-use-ranges): only < is defined.
    for (std::size_t i = 0; i < sorted_.size(); ++i) {
      const SortedEntry& own = sorted_[i];
      const bool new_text = i == 0 || own.fingerprint != sorted_[i - 1].fingerprint;
      if (new_text)
        texts_.push_back({.row = entries_[own.entry].row, .first_cluster = own.cluster});
      if (new_text || own.cell != sorted_[i - 1].cell) {
        sets_.push_back({.text = texts_.size() - 1, .cell = own.cell, .begin = i});
      }
      ++sets_.back().size;
      texts_.back().first_cluster = std::min(texts_.back().first_cluster, own.cluster);
    }
  }

  /// Of the sizes of the sets, or of their parts in each named cluster. By chance, g divides each
  /// of n numbers about once in gⁿ times.
  [[nodiscard]] double common_factor(bool named) const {
    std::size_t divisor = 0;
    double numbers = 0;
    for (const AlikeSet& set : sets_) {
      const std::size_t end = set.begin + set.size;
      std::size_t start = set.begin;
      for (std::size_t i = start + 1; i <= end; ++i) {
        if (i == end || (named && sorted_[i].cluster != sorted_[start].cluster)) {
          divisor = std::gcd(divisor, i - start);
          ++numbers;
          start = i;
        }
      }
    }
    const auto factor = static_cast<double>(divisor);
    return numbers * std::log(factor) >= std::log(kCommonFactorOdds) ? factor : 1;
  }

  void count_originals(double common_factor) {
    const auto repeats = [&](const AlikeSet& set) {
      return static_cast<double>(set.size) / common_factor;
    };
    std::vector<std::vector<double>> improbable_repeats(bound_of(entries_, &Entry::cell));
    for (AlikeSet& set : sets_) {
      const double chance = shares_.chances[texts_[set.text].row];
      set.improbable = chance * static_cast<double>(texts_.size()) < kImprobableRepeats;
      if (set.improbable) improbable_repeats[set.cell].push_back(repeats(set));
    }
    const std::vector<UsualRepeats> usual(improbable_repeats.begin(), improbable_repeats.end());
    for (AlikeSet& set : sets_) {
      set.originals = usual[set.cell].originals(repeats(set), set.improbable);
      texts_[set.text].originals += set.originals;
    }
  }

  void mark_duplicated_texts() {
    double all_originals = 0;
    for (const Text& text : texts_) all_originals += static_cast<double>(text.originals);
    for (Text& text : texts_) {
      if (text.originals == 1 || shares_.distinct_words[text.row] <= kStockPhraseWords) continue;
      const double expected = shares_.chances[text.row] * all_originals;
      const double allowed = kChanceMargin * (expected + std::sqrt(expected));
      text.duplicated = static_cast<double>(text.originals - 1) > allowed;
    }
  }

  const UnbiasedShares& shares_;
  std::span<const Entry> entries_;
  std::vector<SortedEntry> sorted_;
  std::vector<Text> texts_;
  std::vector<AlikeSet> sets_;
};

// Near copies differ a little, so each stays an observation, but they go to one cluster.
void cluster_near_copies(const UnbiasedShares& shares, Observations& result) {
  const std::vector<std::size_t>& families = shares.families;
  if (families.empty()) return;
  struct Family {
    std::size_t first_cluster = SIZE_MAX;
    std::size_t row = SIZE_MAX;
    bool has_several_texts = false;  // The repeats of a single text have been judged already.
  };
  std::vector<Family> found(families.size());
  for (const ObservedCell& cell : result.cells) {
    for (const Observation& observation : cell.observations) {
      Family& family = found[families[observation.row]];
      family.first_cluster = std::min(family.first_cluster, observation.cluster);
      family.has_several_texts |=
          family.row != SIZE_MAX &&
          shares.fingerprints[family.row] != shares.fingerprints[observation.row];
      family.row = observation.row;
    }
  }
  for (ObservedCell& cell : result.cells) {
    for (Observation& observation : cell.observations) {
      const Family& family = found[families[observation.row]];
      if (!family.has_several_texts) continue;
      result.has_duplicates |= observation.cluster != family.first_cluster;
      observation.cluster = family.first_cluster;
    }
  }
}

void count_documents(std::span<const Entry> entries, Observations& result) {
  const Members by_cell = members_by(entries, &Entry::cell);
  std::vector<std::size_t> last_cell(bound_of(entries, &Entry::source), by_cell.size());
  for (std::size_t cell = 0; cell < by_cell.size(); ++cell) {
    for (const std::size_t i : by_cell[cell]) {
      if (last_cell[entries[i].source] != cell) ++result.cells[cell].documents;
      last_cell[entries[i].source] = cell;
    }
  }
}

void count_clusters(std::span<const Entry> entries, Observations& result) {
  std::vector<bool> seen(bound_of(entries, &Entry::cluster));
  for (const ObservedCell& cell : result.cells) {
    for (const Observation& observation : cell.observations) {
      if (!seen[observation.cluster]) ++result.clusters;
      seen[observation.cluster] = true;
    }
  }
}

}  // namespace

Counts join_parts(const Counts& parts, std::span<const std::size_t> rows) {
  if (rows.size() != parts.documents()) throw Error("there must be a row for each part");
  Counts joined(parts.vocabulary_size());
  std::vector<float> sums(parts.vocabulary_size());
  std::vector<std::uint32_t> words;
  std::vector<float> counts;
  for (const auto& members : members_by(rows, std::identity())) {
    words.clear();
    counts.clear();
    for (const std::size_t part : members) {
      const auto own_words = parts.words(part);
      const auto own_counts = parts.counts(part);
      for (std::size_t i = 0; i < own_words.size(); ++i) {
        if (sums[own_words[i]] == 0) words.push_back(own_words[i]);
        sums[own_words[i]] += own_counts[i];
      }
    }
    if (members.size() > 1) std::ranges::sort(words);
    for (const std::uint32_t word : words) counts.push_back(std::exchange(sums[word], 0.0F));
    joined.add_document(words, counts);
  }
  return joined;
}

std::vector<std::size_t> join_clusters(std::span<const std::size_t> sources,
                                       std::span<const std::int64_t> names) {
  if (sources.size() != names.size()) throw Error("there must be a name for each source");
  if (sources.empty()) return {};
  // A forest over the names and then the sources, in which each root is the least of its tree.
  const auto name_count =
      static_cast<std::size_t>(std::max<std::int64_t>(std::ranges::max(names) + 1, 0));
  std::vector<std::size_t> parents(name_count + std::ranges::max(sources) + 1);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::size_t node) {
    while (parents[node] != node) {
      parents[node] = parents[parents[node]];
      node = parents[node];
    }
    return node;
  };
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (names[i] < 0) continue;
    const std::size_t of_name = root_of(static_cast<std::size_t>(names[i]));
    const std::size_t of_source = root_of(name_count + sources[i]);
    parents[std::max(of_name, of_source)] = std::min(of_name, of_source);
  }
  std::vector<std::size_t> clusters;
  clusters.reserve(sources.size());
  for (const std::size_t source : sources) clusters.push_back(root_of(name_count + source));
  return clusters;
}

std::vector<double> entry_weights(const UnbiasedShares& shares, std::span<const Entry> entries,
                                  Weight weight) {
  std::vector<double> weights;
  weights.reserve(entries.size());
  for (const Entry& entry : entries) {
    if (entry.row >= shares.tokens.size() || shares.tokens[entry.row] <= 0) {
      throw Error("each entry must be a row of the shares that has known words");
    }
    weights.push_back(shares.tokens[entry.row]);
  }
  if (weight == Weight::kTokens) return weights;

  const auto unit = weight == Weight::kClusters ? &Entry::cluster : &Entry::source;
  std::vector<double> unit_tokens(bound_of(entries, unit));
  for (const auto& cell : members_by(entries, &Entry::cell)) {
    for (const std::size_t i : cell) unit_tokens[entries[i].*unit] += weights[i];
    for (const std::size_t i : cell) weights[i] /= unit_tokens[entries[i].*unit];
    for (const std::size_t i : cell) unit_tokens[entries[i].*unit] = 0;
  }
  return weights;
}

Observations observe(const UnbiasedShares& shares, std::span<const Entry> entries, Weight weight,
                     bool named) {
  const std::vector<double> weights = entry_weights(shares, entries, weight);
  Observations result = DuplicateFinder(shares, entries, named).observations(weights);
  cluster_near_copies(shares, result);
  count_documents(entries, result);
  count_clusters(entries, result);
  return result;
}

}  // namespace killick
