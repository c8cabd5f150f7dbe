#include "learn/pairing.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "kernels/dense.h"
#include "learn/spectral/cooccurrence.h"

namespace killick {
namespace {

// Each topic less the word frequencies, with the words scaled.
Matrix departures(Matrix topics, const std::vector<double>& tokens, const Tuning& tuning,
                  Workers& workers) {
  constexpr std::size_t kGrain = 1024;
  const auto sums = column_sums(topics);
  const auto scaling = word_scaling(tokens, tuning);
  const double all = std::accumulate(tokens.begin(), tokens.end(), 0.0);
  workers.for_ranges(topics.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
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

Pairing pair_topics(const Matrix& topics, const std::vector<std::size_t>& parts,
                    const Matrix& others, const std::vector<double>& tokens, const Tuning& tuning,
                    Workers& workers) {
  const std::size_t k = topics.columns();
  Pairing pairing{.similarity = std::vector<double>(k),
                  .partners = std::vector<std::vector<std::size_t>>(k)};
  if (others.columns() == 0) return pairing;
  // A lone topic is the word frequencies, from any documents.
  if (k == 1 && others.columns() <= parts[0]) return {.similarity = {1}, .partners = {{0}}};

  const Matrix ours = departures(topics, tokens, tuning, workers);
  const Matrix theirs = departures(others, tokens, tuning, workers);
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
  const auto cosine_with_partners = [&](std::size_t i) {
    double along = 0;
    double squares = 1e-30;
    for (std::size_t w = 0; w < ours.rows(); ++w) {
      double sum = 0;
      for (const auto j : pairing.partners[i]) sum += their_tokens[j] * theirs(w, j);
      along += sum * ours(w, i);
      squares += sum * sum;
    }
    return along / (our_lengths[i] * std::sqrt(squares));
  };
  std::vector<bool> taken(others.columns());
  for (const auto& [negated_cosine, i, j] : pairs) {
    auto& partners = pairing.partners[i];
    if (taken[j] || partners.size() == parts[i]) continue;
    taken[j] = true;
    partners.push_back(j);
    const double cosine = partners.size() == 1 ? -negated_cosine : cosine_with_partners(i);
    pairing.similarity[i] = std::clamp(cosine, pairing.similarity[i], 1.0);
  }
  return pairing;
}

}  // namespace killick
