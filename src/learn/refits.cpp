#include "learn/refits.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "kernels/dense.h"
#include "learn/refine/refinement.h"
#include "learn/spectral/cooccurrence.h"

namespace killick {
namespace {

// Each topic less the word frequencies, with the words scaled.
Matrix departures(Matrix topics, const std::vector<double>& tokens, Workers& workers) {
  const auto sums = column_sums(topics);
  const auto scaling = word_scaling(tokens);
  const double all = std::accumulate(tokens.begin(), tokens.end(), 0.0);
  workers.for_ranges(topics.rows(), 1024, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t w = begin; w < end; ++w) {
      for (std::size_t j = 0; j < sums.size(); ++j) {
        const double expected = sums[j] > 0 ? topics(w, j) * all / sums[j] : tokens[w];
        topics(w, j) = static_cast<float>((expected - tokens[w]) * scaling[w]);
      }
    }
  });
  return topics;
}

std::vector<double> column_lengths(const Matrix& matrix) {
  std::vector<double> lengths(matrix.columns(), 1e-30);
  for (std::size_t w = 0; w < matrix.rows(); ++w) {
    for (std::size_t j = 0; j < lengths.size(); ++j) lengths[j] += matrix(w, j) * matrix(w, j);
  }
  for (double& length : lengths) length = std::sqrt(length);
  return lengths;
}

}  // namespace

Subsample::Subsample(PassRunner& corpus, const FoldTotals& totals, FoldSet folds,
                     std::size_t most_topics, Workers& workers)
    : corpus_(corpus),
      all_totals_(totals),
      folds_(folds),
      totals_(totals.of(folds)),
      workers_(workers) {
  while (most_topics > 0 && totals_.documents > 0) {
    try {
      embedding_ = embed(corpus, folds, totals_, most_topics, 1, workers);
      return;
    } catch (const TooManyTopics& error) {
      most_topics = error.most;
    }
  }
}

Subsample::Fit Subsample::fit(const FitOptions& options, const Seeds& themes) {
  for (auto k = std::min(options.topics, most_topics()); k > 0 && k >= themes.size();) {
    try {
      const AnchorTopics start =
          anchor_topics_of(embedding_.leading(k), totals_, themes, options.recovery, workers_);
      Refinement refinement(corpus_, all_totals_, folds_, start, options, workers_);
      if (options.refine) refinement.run();
      return {.counts = refinement.take_counts(),
              .prior = refinement.prior(),
              .smoothing = refinement.smoothing()};
    } catch (const TooManyTopics& error) {
      k = error.most;
    }
  }
  return {};
}

Pairing similarity_to_partners(const Matrix& topics, const std::vector<std::size_t>& parts,
                               const Matrix& others, const std::vector<double>& tokens,
                               Workers& workers) {
  std::vector<double> similarity(topics.columns());
  std::vector<std::vector<std::size_t>> partners(similarity.size());
  if (others.columns() == 0) return {.similarity = similarity, .partners = partners};
  // A lone topic is the word frequencies, from any documents.
  if (similarity.size() == 1 && others.columns() <= parts[0])
    return {.similarity = {1}, .partners = {{0}}};
  const Matrix ours = departures(topics, tokens, workers);
  const Matrix theirs = departures(others, tokens, workers);
  const Table<double> products = inner_products(view(ours), view(theirs), workers);
  const auto our_lengths = column_lengths(ours);
  const auto their_lengths = column_lengths(theirs);
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < products.rows(); ++i) {
    for (std::size_t j = 0; j < products.columns(); ++j) {
      pairs.emplace_back(-products(i, j) / (our_lengths[i] * their_lengths[j]), i, j);
    }
  }
  std::ranges::sort(pairs);

  const auto their_tokens = column_sums(others);
  std::vector<bool> taken(others.columns());
  for (const auto& [negated, i, j] : pairs) {
    if (taken[j] || partners[i].size() == parts[i]) continue;
    double along = 0;
    double squares = 1e-30;
    partners[i].push_back(j);
    for (std::size_t w = 0; w < ours.rows() && partners[i].size() > 1; ++w) {
      double sum = 0;
      for (const auto partner : partners[i]) sum += their_tokens[partner] * theirs(w, partner);
      along += sum * ours(w, i);
      squares += sum * sum;
    }
    const double cosine =
        partners[i].size() > 1 ? along / (our_lengths[i] * std::sqrt(squares)) : -negated;
    similarity[i] = std::clamp(cosine, similarity[i], 1.0);
    taken[j] = true;
  }
  return {.similarity = std::move(similarity), .partners = std::move(partners)};
}

}  // namespace killick
