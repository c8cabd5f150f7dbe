#include "learn/spectral/anchor_topics.h"

#include <algorithm>
#include <cmath>

#include "learn/spectral/anchors.h"
#include "learn/spectral/cooccurrence.h"
#include "learn/spectral/recovery.h"

namespace killick {
namespace {

constexpr std::size_t kLeastCandidatesPerTopic = 4;

// Seed words are not candidates. Rarer words are, only if the frequent ones do not span the space.
std::vector<std::size_t> free_anchors(const Embedding& embedding, WordTotals totals,
                                      const Seeds& themes, Workers& workers) {
  const auto& [points, subspace] = embedding;
  const std::size_t k = points.columns();
  for (const auto& words : themes) {
    for (const auto word : words) totals.occurrences[word] = 0;
  }
  for (std::size_t least = kLeastCandidatesPerTopic * k;; least *= 4) {
    const auto candidates = anchor_candidates(totals, least);
    auto anchors =
        find_anchors(trusted_points(points, candidates, totals, subspace, workers), workers);
    for (auto& anchor : anchors) anchor = candidates[anchor];
    if (anchors.size() == k || least >= points.rows()) return anchors;
  }
}

Matrix widened(const Matrix& matrix, std::size_t rows, std::size_t columns) {
  Matrix wide(rows, columns);
  for (std::size_t i = 0; i < matrix.rows(); ++i) std::ranges::copy(matrix.row(i), wide.data(i));
  return wide;
}

// The themes that have no anchor yet each get an axis of their own.
void add_themes(const Seeds& themes, const WordTotals& totals, std::size_t k, AnchorTopics& found) {
  found.memberships = widened(found.memberships, totals.tokens.size(), k);
  found.anchor_points = widened(found.anchor_points, k, k);
  for (const auto& words : themes) {
    const std::size_t j = std::ranges::find(found.anchors, words.front()) - found.anchors.begin();
    if (j == found.anchors.size()) {
      found.anchors.push_back(words.front());
      found.largest_shares[j] =
          largest_share(sum_over(words, totals.occurrences), totals.documents);
      found.anchor_points(j, j) = static_cast<float>(
          std::sqrt(totals.all_tokens() / std::max(totals.tokens[words.front()], 1.0)));
    }
    found.seeds[j] = words;
    for (const auto word : words) found.memberships(word, j) = 1;
  }
  confine_seeds(found.seeds, found.memberships);
}

}  // namespace

Embedding embed(PassRunner& corpus, FoldSet folds, const WordTotals& totals, std::size_t topics,
                std::size_t folds_per_round, Workers& workers) {
  Cooccurrence cooccurrence(corpus, folds, totals, workers);
  // The number of products needed is not known ahead; it is usually about this.
  const double usual = 128 + (4 * static_cast<double>(topics));
  double products = 0;
  const auto apply = [&](const Matrix& in, const std::vector<double>& diagonal, Matrix& out) {
    workers.report("finding anchors", std::tanh(1.5 * products / usual));
    products += static_cast<double>(in.columns());
    cooccurrence.apply(in, diagonal, out);
  };
  EigenOptions options{.width = folds_per_round};
  // The last of many pairs are slow to settle, and each is a small part of the subspace.
  options.tolerance *= std::clamp(static_cast<double>(topics) / 100, 1.0, 4.0);
  return find_subspace(apply, totals, topics, options, workers);
}

AnchorTopics anchor_topics_of(Embedding embedding, const WordTotals& totals, const Seeds& themes,
                              Recovery recovery, Workers& workers) {
  const std::size_t k = embedding.points.columns();
  AnchorTopics found;
  found.subspace = embedding.subspace;
  found.seeds.resize(k);
  found.largest_shares.assign(k, 1);
  // Each narrow theme costs a dimension, and with fewer dimensions more themes may be narrow.
  for (Seeds broad = themes; embedding.points.columns() > 0;) {
    const std::size_t dimensions = embedding.points.columns();
    found.anchors = free_anchors(embedding, totals, themes, workers);
    if (found.anchors.size() < dimensions) throw TooManyTopics(k, found.anchors.size());
    if (broad.empty()) break;
    Matrix points = embedding.points;
    const Seeds narrow = place_themes(broad, totals, points, found.anchors);
    if (narrow.empty()) {
      embedding.points = std::move(points);
      break;
    }
    std::erase_if(broad, [&](const auto& words) { return std::ranges::count(narrow, words) > 0; });
    embedding = embedding.leading(dimensions - narrow.size());
    found.anchors.clear();
  }
  if (found.anchors.empty()) {
    found.memberships = Matrix(totals.tokens.size(), k);
    for (std::size_t w = 0; w < totals.tokens.size(); ++w) {
      std::ranges::fill(found.memberships.row(w), 1 / static_cast<float>(k));
    }
  } else {
    // Without a gap the points are too noisy for a precise recovery to be worth its time.
    const Effort effort = found.subspace.has_clear_gap()
                              ? Effort{}
                              : Effort{.tolerance = 1e-2F, .most_iterations = 10};
    found.anchor_points = select_rows(embedding.points, found.anchors);
    found.memberships =
        recover_memberships(embedding.points, found.anchors, recovery, effort, workers);
  }
  if (!themes.empty()) add_themes(themes, totals, k, found);
  return found;
}

}  // namespace killick
