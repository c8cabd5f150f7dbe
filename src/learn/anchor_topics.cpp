#include "learn/anchor_topics.h"

#include <cmath>

#include "learn/anchors.h"
#include "learn/cooccurrence.h"
#include "learn/recovery.h"

namespace killick {
namespace {

constexpr std::size_t kLeastCandidatesPerTopic = 4;

Embedding embed(PassRunner& corpus, FoldSet folds, const WordTotals& totals, std::size_t topics,
                Workers& workers) {
  Cooccurrence cooccurrence(corpus, folds, totals, workers);
  // The number of products needed is not known ahead; it is usually about this.
  const double usual = 128 + (4 * static_cast<double>(topics));
  double products = 0;
  const auto apply = [&](const Matrix& in, const std::vector<double>& diagonal, Matrix& out) {
    workers.report("finding anchors", std::tanh(1.5 * products / usual));
    products += static_cast<double>(in.columns());
    cooccurrence.apply(in, diagonal, out);
  };
  return find_subspace(apply, totals, topics, {}, workers);
}

}  // namespace

AnchorTopics learn_anchor_topics(PassRunner& corpus, FoldSet folds, const WordTotals& totals,
                                 const FitOptions& options, Workers& workers) {
  const std::size_t k = options.topics;
  auto [points, subspace] = embed(corpus, folds, totals, k, workers);
  AnchorTopics result;
  // Rarer words become candidates only if the frequent ones do not span the subspace.
  for (std::size_t least = kLeastCandidatesPerTopic * k; result.anchors.size() < k; least *= 4) {
    const auto candidates = anchor_candidates(totals, least);
    result.anchors = find_anchors(trusted_points(points, candidates, totals, subspace), workers);
    for (auto& anchor : result.anchors) anchor = candidates[anchor];
    if (result.anchors.size() < k && least >= points.rows()) {
      throw TooManyTopics(k, result.anchors.size());
    }
  }
  // Without a gap the points are too noisy for a precise recovery to be worth its time.
  const float tolerance = subspace.has_clear_gap() ? 1e-3F : 1e-2F;
  result.subspace = std::move(subspace);
  result.anchor_points = select_rows(points, result.anchors);
  result.memberships =
      recover_memberships(points, result.anchors, options.recovery, tolerance, workers);
  return result;
}

}  // namespace killick
