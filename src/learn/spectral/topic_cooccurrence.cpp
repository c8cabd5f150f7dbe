#include "learn/spectral/topic_cooccurrence.h"

#include <algorithm>
#include <cmath>

#include "kernels/dense.h"
#include "learn/spectral/cooccurrence.h"
#include "learn/spectral/recovery.h"

namespace killick {

Table<double> anchor_cooccurrence(const Matrix& anchor_points, const std::vector<double>& tokens,
                                  Workers& workers) {
  Table<double> estimate = gram_matrix(anchor_points, workers);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    for (std::size_t j = 0; j < tokens.size(); ++j) estimate(i, j) *= tokens[i] * tokens[j];
  }
  return as_joint_distribution(estimate);
}

Table<double> as_joint_distribution(const Table<double>& estimate) {
  const std::size_t k = estimate.rows();
  Table<double> joint(k, k);
  double sum = 0;
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t j = 0; j < k; ++j) {
      joint(i, j) = std::max(estimate(i, j) + estimate(j, i), 0.0);
      sum += joint(i, j);
    }
  }
  for (std::size_t i = 0; i < k; ++i) {
    for (double& x : joint.row(i)) x = sum > 0 ? x / sum : 1 / static_cast<double>(k * k);
  }
  return joint;
}

Table<double> blurred_cooccurrence(const Matrix& word_points, const Matrix& topics,
                                   const std::vector<double>& shares, double prior_strength,
                                   Workers& workers) {
  const Matrix points = scale_rows(
      inner_products(view(topics), view(word_points), workers).cast<float>(), shares, workers);
  Table<double> joint = product(view(points), points.transposed(), workers).cast<double>();
  joint = as_joint_distribution(joint);
  const double same = 1 / (prior_strength + 1);
  for (std::size_t j = 0; j < shares.size(); ++j) {
    for (double& x : joint.row(j)) x *= 1 - same;
    joint(j, j) += same * shares[j];
  }
  return joint;
}

Table<double> estimate_topic_cooccurrence(PassRunner& corpus, const WordTotals& totals,
                                          const std::vector<double>& diagonal, const Matrix& topics,
                                          const Tuning& tuning, Workers& workers) {
  constexpr double kRidge = 1e-6;  // Two topics may be the same.
  const std::size_t k = topics.columns();
  // Cᵀ Q C = (S A)ᵀ M (S A). The columns of S A are scaled to length 1, as the operator requires.
  Matrix scaled = scale_rows(topics, word_scaling(totals.tokens, tuning), workers);
  Table<double> gram = inner_products(view(scaled), view(scaled), workers);
  std::vector<double> lengths(k);
  for (std::size_t j = 0; j < k; ++j) lengths[j] = std::sqrt(gram(j, j));
  for (std::size_t w = 0; w < scaled.rows(); ++w) {
    for (std::size_t j = 0; j < k; ++j) scaled(w, j) /= static_cast<float>(lengths[j]);
  }
  Matrix applied(scaled.rows(), k);
  Cooccurrence(corpus, kAllFolds, totals, tuning, workers).apply(scaled, diagonal, applied);

  for (std::size_t i = 0; i < k; ++i) {
    gram(i, i) *= 1 + kRidge;
    for (double& x : gram.row(i)) x /= lengths[i];
  }
  const Table<double> left = inverse(gram, workers);
  const Table<double> middle = inner_products(view(scaled), view(applied), workers);
  return as_joint_distribution(
      product(view(product(view(left), middle, workers)), left.transposed(), workers));
}

}  // namespace killick
