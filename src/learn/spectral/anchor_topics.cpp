#include "learn/spectral/anchor_topics.h"

#include <algorithm>
#include <cmath>

#include "learn/spectral/anchors.h"
#include "learn/spectral/candidates.h"
#include "learn/spectral/cooccurrence.h"
#include "learn/spectral/recovery.h"
#include "learn/spectral/spread.h"
#include "learn/spectral/themes.h"

namespace killick {
namespace {

// Seed words are not candidates.
WordTotals without_seeds(WordTotals totals, const Seeds& themes) {
  for (const auto& words : themes) {
    for (const auto word : words) totals.document_frequencies[word] = 0;
  }
  return totals;
}

// Rarer words are candidates only if the frequent ones do not span the space.
std::vector<std::size_t> free_anchors(const Matrix& points, const WordTotals& totals,
                                      const Plan& plan, const Tuning& tuning, Workers& workers) {
  constexpr std::size_t kGrowth = 4;
  const std::size_t k = points.columns();
  for (std::size_t least = tuning.min_candidates_per_topic * k;; least *= kGrowth) {
    const auto candidates = anchor_candidates(totals, least, plan, tuning);
    const Matrix shrunk = shrunk_points(points, candidates, totals, plan, tuning, workers);
    auto anchors = find_anchors(shrunk, tuning, workers);
    for (auto& anchor : anchors) anchor = candidates[anchor];
    if (anchors.size() == k || least >= points.rows()) return anchors;
  }
}

struct Placement {
  std::vector<std::size_t> anchors;  // Of all topics but the narrow themes.
  bool preferred_broad_anchors = false;
};

// Each narrow theme costs the embedding a dimension, and with fewer dimensions more themes may be
// narrow. The others take the places of free anchors.
Placement place_anchors(Embedding& embedding, const WordTotals& totals, const Seeds& themes,
                        const FitOptions& options, Workers& workers) {
  const std::size_t k = embedding.topics;
  Seeds broad = themes;
  while (embedding.points.columns() > 0) {
    const std::size_t dimensions = embedding.points.columns();
    const Plan plan = plan_for(embedding.subspace.spectrum, options);
    Placement placement{.anchors = free_anchors(embedding.points, without_seeds(totals, themes),
                                                plan, options.tuning, workers),
                        .preferred_broad_anchors = plan.prefers_broad_anchors};
    if (placement.anchors.size() < dimensions) throw TooManyTopics(k, placement.anchors.size());
    if (broad.empty()) return placement;

    Matrix points = embedding.points;
    const Seeds narrow =
        place_themes(broad, totals, options.tuning, points, placement.anchors, workers);
    if (narrow.empty()) {
      embedding.points = std::move(points);
      return placement;
    }
    for (const auto& words : narrow) std::erase(broad, words);
    embedding = embedding.leading(dimensions - narrow.size());
  }
  return {};
}

// Adds so many anchors to those of the dimensions, and returns the memberships.
Matrix spread_topics(const Matrix& points, const WordTotals& totals, std::size_t more,
                     const Tuning& tuning, AnchorTopics& found, Workers& workers) {
  const std::size_t count = found.anchors.size() + more;
  const auto centre = centre_of(points, totals);
  const auto candidates =
      anchor_candidates(totals, tuning.min_candidates_per_topic * count, found.start.plan, tuning);
  // The broad subjects have their anchors by now, and the more topics follow, the narrower they
  // are.
  Tuning narrower = tuning;
  narrower.broad_anchor_documents *=
      static_cast<double>(found.anchors.size()) / static_cast<double>(count);
  spread_anchors(points, centre, candidates,
                 shrunk_points(points, candidates, totals, found.start.plan, narrower, workers),
                 count, found.anchors, workers);
  if (const std::size_t lacking = count - found.anchors.size(); lacking > 0) {
    const std::size_t k = found.start.seeds.size();
    throw TooManyTopics(k, k - lacking);
  }
  return memberships_by_direction(points, centre, found.anchors, tuning, workers);
}

Matrix widened(const Matrix& matrix, std::size_t rows, std::size_t columns) {
  Matrix wide(rows, columns);
  for (std::size_t i = 0; i < matrix.rows(); ++i) std::ranges::copy(matrix.row(i), wide.data(i));
  return wide;
}

// The themes that have no anchor yet each get an axis of their own.
void add_themes(const Seeds& themes, const WordTotals& totals, std::size_t k, const Tuning& tuning,
                AnchorTopics& found) {
  Start& start = found.start;
  start.memberships = widened(start.memberships, totals.tokens.size(), k);
  std::size_t axis = found.anchor_points.columns();
  found.anchor_points = widened(found.anchor_points, k, axis + k - found.anchors.size());
  for (const auto& words : themes) {
    const std::size_t j = std::ranges::find(found.anchors, words.front()) - found.anchors.begin();
    if (j == found.anchors.size()) {
      found.anchors.push_back(words.front());
      start.largest_shares[j] =
          largest_share(sum_over(words, totals.document_frequencies), totals.documents, tuning);
      found.anchor_points(j, axis++) = static_cast<float>(
          std::sqrt(totals.all_tokens() / std::max(totals.tokens[words.front()], 1.0)));
    }
    start.seeds[j] = words;
    for (const auto word : words) start.memberships(word, j) = 1;
  }
  confine_seeds(start.seeds, start.memberships);
}

}  // namespace

Embedding embed(PassRunner& corpus, FoldSet folds, const WordTotals& totals,
                const FitOptions& options, Workers& workers, std::optional<Eigenpairs> near) {
  Cooccurrence cooccurrence(corpus, folds, totals, options.tuning, workers);
  // For the progress alone: the number of products is not known ahead, but is usually about this.
  const double usual = 128 + (4 * static_cast<double>(options.topics));
  double products = 0;
  const auto apply = [&](const Matrix& in, const std::vector<double>& diagonal, Matrix& out) {
    workers.report("finding anchors", std::tanh(1.5 * products / usual));
    products += static_cast<double>(in.columns());
    cooccurrence.apply(in, diagonal, out);
  };
  return find_subspace(apply, totals, options, workers, std::move(near));
}

AnchorTopics anchor_topics_of(Embedding embedding, const WordTotals& totals, const Seeds& themes,
                              const FitOptions& options, Workers& workers) {
  const std::size_t k = embedding.topics;
  const std::size_t dimensions = embedding.points.columns();
  AnchorTopics found;
  found.subspace = embedding.subspace;
  const Placement placement = place_anchors(embedding, totals, themes, options, workers);
  found.anchors = placement.anchors;

  Start& start = found.start;
  start.seeds.resize(k);
  start.largest_shares.assign(k, 1);
  start.plan = plan_for(found.subspace.spectrum, options,
                        {.all = themes.size(), .narrow = dimensions - found.anchors.size()});
  // These two were decided on the way, from the spectrum as it then was.
  start.plan.tolerates_repeats = found.subspace.tolerated_repeats;
  start.plan.prefers_broad_anchors = placement.preferred_broad_anchors;

  if (found.anchors.empty()) {
    start.memberships = Matrix(totals.tokens.size(), k);
    for (std::size_t w = 0; w < totals.tokens.size(); ++w) {
      std::ranges::fill(start.memberships.row(w), 1 / static_cast<float>(k));
    }
  } else if (dimensions < k) {
    start.memberships = spread_topics(embedding.points, without_seeds(totals, themes),
                                      k - dimensions, options.tuning, found, workers);
    found.anchor_points = select_rows(embedding.points, found.anchors);
    found.word_points = std::move(embedding.points);
  } else {
    found.anchor_points = select_rows(embedding.points, found.anchors);
    start.memberships =
        recover_memberships(embedding.points, found.anchors, start.plan, options, workers);
  }
  if (!themes.empty()) add_themes(themes, totals, k, options.tuning, found);
  return found;
}

}  // namespace killick
