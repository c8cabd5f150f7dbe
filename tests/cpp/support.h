// Planted models, and other things that several test files need.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "base/random.h"
#include "killick/killick.h"

namespace killick::test {

inline Matrix random_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed,
                            double least = -1) {
  Random random(seed);
  Matrix matrix(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (float& x : matrix.row(i)) x = static_cast<float>(least + ((1 - least) * random.uniform()));
  }
  return matrix;
}

inline Table<double> product(const Table<double>& a, const Table<double>& b) {
  Table<double> result(a.rows(), b.columns());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t l = 0; l < a.columns(); ++l) {
      for (std::size_t j = 0; j < b.columns(); ++j) result(i, j) += a(i, l) * b(l, j);
    }
  }
  return result;
}

/// Words × topics. Word j is topic j's anchor.
inline Table<double> planted_topics(std::size_t words, std::size_t k, double anchor_probability) {
  Random random(words + k);
  Table<double> topics(words, k);
  for (std::size_t j = 0; j < k; ++j) {
    double sum = 0;
    for (std::size_t w = k; w < words; ++w)
      sum += topics(w, j) = 0.02 + std::pow(random.uniform(), 4);
    for (std::size_t w = k; w < words; ++w) topics(w, j) *= (1 - anchor_probability) / sum;
    topics(j, j) = anchor_probability;
  }
  return topics;
}

/// Each document mixes two topics that are drawn at random, and may be the same.
inline Counts planted_counts(const Table<double>& topics, std::size_t documents,
                             std::size_t length) {
  Table<double> cumulative = topics.transposed();
  for (std::size_t j = 0; j < cumulative.rows(); ++j) {
    std::partial_sum(cumulative.row(j).begin(), cumulative.row(j).end(), cumulative.data(j));
  }
  Random random(documents);
  Counts counts(topics.rows());
  const std::vector<float> ones(length, 1);
  std::vector<std::uint32_t> words(length);
  for (std::size_t d = 0; d < documents; ++d) {
    const std::size_t first = random.bits() % topics.columns();
    const std::size_t second = random.bits() % topics.columns();
    for (auto& word : words) {
      const auto row = cumulative.row(random.uniform() < 0.8 ? first : second);
      word = std::ranges::lower_bound(row, random.uniform() * row.back()) - row.begin();
    }
    counts.add_document(words, ones);
  }
  return counts;
}

/// The mean ℓ1 distance from each planted topic to the nearest learned one.
inline double topic_error(const Table<double>& truth, const Matrix& learned) {
  double total = 0;
  for (std::size_t i = 0; i < truth.columns(); ++i) {
    double nearest = 2;
    for (std::size_t j = 0; j < learned.columns(); ++j) {
      double distance = 0;
      for (std::size_t w = 0; w < truth.rows(); ++w)
        distance += std::abs(truth(w, i) - learned(w, j));
      nearest = std::min(nearest, distance);
    }
    total += nearest;
  }
  return total / static_cast<double>(truth.columns());
}

/// The message of the Error that the action throws, or "no error".
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

inline testing::AssertionResult mentions(const std::string& message, const std::string& part) {
  if (message.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << message << "\" lacks \"" << part << '"';
}

}  // namespace killick::test
