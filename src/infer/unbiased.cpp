#include "killick/unbiased.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <string_view>

#include "infer/geometry.h"
#include "infer/spectrum.h"
#include "infer/wide_products.h"
#include "kernels/dense.h"
#include "kernels/dispatch.h"
#include "kernels/views.h"
#include "killick/error.h"
#include "killick/meaning.h"
#include "killick/near_copies.h"

namespace killick {
namespace {

// λ₀. Such a contrast needs a thousand times the text of one between topics with no word in common.
constexpr double kLeastEigenvalue = 1e-3;
// As a part of the even share 1/k. Entries of B grow as 1/s, and an imported topic may have s = 0.
constexpr double kLeastShare = 0.1;
constexpr std::size_t kRowsInTask = 256;
constexpr std::string_view kStage = "estimating shares";

std::vector<double> floored_shares(const Model& model) {
  std::vector<double> shares = model.overall_shares();
  const double least = kLeastShare / static_cast<double>(shares.size());
  for (double& share : shares) share = std::max(share, least);
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

// Stirling's series, which is within 0.001 from 1 up. std::lgamma is not safe on threads.
double log_factorial(double x) {
  if (x <= 1) return 0;
  return (x * std::log(x)) - x + (std::log(2 * std::numbers::pi * x) / 2) + (1 / (12 * x));
}

class Estimator {
 public:
  Estimator(const Model& model, Workers& workers)
      : topics_(model.topics),
        shares_(floored_shares(model)),
        frequencies_(model.word_count()),
        resolution_(shares_.size()) {
    Matrix scaled = scaled_topics(workers);
    workers.report(kStage, 0);
    const auto eigen = spectrum_of(gram_of(view(scaled), workers).cast<double>(), workers);
    workers.report(kStage, 0);
    multiply_in_place(scaled, invert(eigen, workers).cast<float>(), workers);
    std::vector<double> scales(frequencies_.size());
    std::ranges::transform(frequencies_, scales.begin(),
                           [](double p) { return p > 0 ? 1 / std::sqrt(p) : 0; });
    inverse_ = scale_rows(std::move(scaled), scales, workers);
  }

  [[nodiscard]] const std::vector<double>& resolution() const { return resolution_; }
  [[nodiscard]] const Matrix& inverse() const { return inverse_; }

  void estimate(const Counts& counts, std::size_t begin, std::size_t end,
                UnbiasedShares& result) const {
    Matrix sums(1, shares_.size());
    for (std::size_t row = begin; row < end; ++row) {
      const kernels::Document document = kernels::document_of(counts, row);
      result.fingerprints[row] = counts.fingerprint(row);
      double& tokens = result.tokens[row];
      for (std::size_t i = 0; i < document.size; ++i) {
        if (frequencies_[document.words[i]] == 0) continue;
        tokens += document.counts[i];
        ++result.distinct_words[row];
      }
      if (tokens == 0) continue;
      kernels::active().gather(document, kernels::rows_of(inverse_), sums.data());
      const auto sum = sums.row(0);
      // The entries sum to the tokens but for rounding, which this takes out.
      const double excess = std::accumulate(sum.begin(), sum.end(), 0.0) - tokens;
      for (std::size_t j = 0; j < result.shares.columns(); ++j) {
        result.shares(row, j) = (sum[j] - (excess * shares_[j])) / tokens;
      }
      result.chances[row] = chance(document, tokens, std::ranges::max_element(sum) - sum.begin());
    }
  }

 private:
  // Q. It also sets the frequencies, which stay zero for words that the model does not know.
  Matrix scaled_topics(Workers& workers) {
    Matrix scaled(topics_.rows(), topics_.columns());
    workers.for_ranges(
        topics_.rows(), kRowsInTask, [&](std::size_t begin, std::size_t end, std::size_t) {
          for (std::size_t w = begin; w < end; ++w) {
            const auto word = topics_.row(w);
            if (!emitted(word)) continue;
            frequencies_[w] = std::inner_product(word.begin(), word.end(), shares_.begin(), 0.0);
            for (std::size_t j = 0; j < word.size(); ++j) {
              scaled(w, j) = static_cast<float>(word[j] * std::sqrt(shares_[j] / frequencies_[w]));
            }
          }
        });
    return scaled;
  }

  // M⁻¹ S^½, with the small eigenvalues damped. It also sets the resolution.
  Table<double> invert(const SymmetricEigen<double>& eigen, Workers& workers) {
    const std::size_t k = shares_.size();
    Table<double> right(k, k);
    for (std::size_t i = 0; i < k; ++i) {
      const double value = std::max(eigen.values[i], 0.0);
      const double reciprocal = value / std::pow(std::max(value, kLeastEigenvalue), 2);
      for (std::size_t j = 0; j < k; ++j) {
        const double entry = eigen.vectors(j, i);
        right(i, j) = reciprocal * entry * std::sqrt(shares_[j]);
        resolution_[j] += value * reciprocal * entry * entry;
      }
    }
    return product(view(eigen.vectors), right, workers);
  }

  [[nodiscard]] double chance(const kernels::Document& document, double tokens,
                              std::size_t topic) const {
    double log_orders = log_factorial(tokens);
    double log_in_topic = 0;
    double log_overall = 0;
    for (std::size_t i = 0; i < document.size; ++i) {
      const std::uint32_t word = document.words[i];
      if (frequencies_[word] == 0) continue;
      const double count = document.counts[i];
      log_orders -= log_factorial(count);
      log_in_topic += count * std::log(topics_(word, topic));
      log_overall += count * std::log(frequencies_[word]);
    }
    return std::exp(std::min(log_orders + std::max(log_in_topic, log_overall), 0.0));
  }

  const Matrix& topics_;
  std::vector<double> shares_;
  std::vector<double> frequencies_;
  std::vector<double> resolution_;
  Matrix inverse_;  // Bᵀ
};

void add_extra_words(const Model& model, const Counts& extra_words, UnbiasedShares& result,
                     Workers& workers) {
  if (!model.landmarks) throw Error("this model was fitted to words alone");
  Model half;
  half.records = model.records;
  half.topics = model.landmark_topics;
  const UnbiasedShares other = unbiased_shares(half, extra_words, workers);
  const double weight = part_of_extra_words(model);
  const auto mix = [&](double of_words, double of_extra) {
    return std::lerp(of_words, of_extra, weight);
  };
  for (std::size_t d = 0; d < result.tokens.size(); ++d) {
    if (result.tokens[d] == 0 || other.tokens.at(d) == 0) continue;
    std::ranges::transform(result.shares.row(d), other.shares.row(d), result.shares.data(d), mix);
  }
  std::ranges::transform(result.resolution, other.resolution, result.resolution.begin(), mix);
}

}  // namespace

Matrix unbiased_inverse(const Model& model, Workers& workers) {
  check_few_enough_to_invert(model.topics.columns(), "effects and reports");
  return Estimator(model, workers).inverse();
}

UnbiasedShares unbiased_shares(const Model& model, const Counts& counts, Workers& workers,
                               const Counts* extra_words) {
  model.check_columns(counts.vocabulary_size());
  check_few_enough_to_invert(model.topics.columns(), "effects and reports");
  workers.report(kStage, 0);
  const Estimator estimator(model, workers);

  const std::size_t documents = counts.documents();
  UnbiasedShares result{.shares = Table<double>(documents, model.topic_count()),
                        .tokens = std::vector<double>(documents),
                        .fingerprints = std::vector<std::uint64_t>(documents),
                        .distinct_words = std::vector<std::uint32_t>(documents),
                        .chances = std::vector<double>(documents),
                        .families = {},
                        .resolution = estimator.resolution()};
  if (merges_near_copies(model.text)) result.families = near_copy_families(counts);
  result.resolution.resize(model.topic_count());
  workers.for_ranges(
      documents, kRowsInTask, [&](std::size_t begin, std::size_t end, std::size_t worker) {
        if (worker == 0) {
          workers.report(kStage, static_cast<double>(begin) / static_cast<double>(documents));
        }
        estimator.estimate(counts, begin, end, result);
      });
  if (extra_words != nullptr) add_extra_words(model, *extra_words, result, workers);
  return result;
}

}  // namespace killick
