#include "infer/uncertainty.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/dense.h"
#include "kernels/dispatch.h"

namespace killick {
namespace {

// Each share is raised to this many tokens' worth, so that no topic counts as surely absent.
constexpr double kLeastTokens = 0.5;
// This much of the diagonal is rounding. Adding it gives dependent topics a huge variance in place
// of none. Where rounding proves to be more, so is the ridge.
constexpr double kRidge = 1e-6;
constexpr double kRidgeGrowth = 4;
// The sketch's test: an even mixture of so many tokens, and the relative error that it may have.
constexpr double kTokensOfTest = 1000;
constexpr double kLargestSketchError = 0.005;

}  // namespace

std::optional<Sketch> sketch_for_standard_errors(const Matrix& topics, Workers& workers) {
  auto sketch = Sketch::of(topics, workers);
  if (!sketch) return {};
  const std::size_t k = topics.columns();
  const std::vector<double> even(k, 1 / static_cast<double>(k));
  const auto errors_with = [&](const Sketch* used) {
    std::vector<double> errors(k);
    const StandardErrors::Document test{
        .proportions = even, .tokens = kTokensOfTest, .out = errors};
    StandardErrors(topics, used, [&] { workers.poll(); }).find({&test, 1});
    return errors;
  };
  const auto close = [](double rough, double exact) {
    return std::abs(rough - exact) <= kLargestSketchError * exact;
  };
  if (!std::ranges::equal(errors_with(&*sketch), errors_with(nullptr), close)) return {};
  return sketch;
}

StandardErrors::StandardErrors(const Matrix& topics, const Sketch* sketch,
                               std::function<void()> poll)
    : topics_(topics), sketch_(sketch), poll_(std::move(poll)) {}

void StandardErrors::find_chances(std::span<const Document> documents) {
  Matrix points(topics_.columns(), kMostAtOnce);
  for (std::size_t lane = 0; lane < documents.size(); ++lane) {
    const Document& document = documents[lane];
    for (std::size_t j = 0; j < points.rows() && document.tokens > 0; ++j) {
      const double raised = std::max(document.proportions[j], kLeastTokens / document.tokens);
      points(j, lane) = static_cast<float>(std::min(raised, 1.0));
    }
  }
  Workers alone(1);
  chances_ = product(view(topics_), points, alone);
}

void StandardErrors::sum_information(std::size_t lane) {
  constexpr std::size_t kTile = 256;
  const std::size_t k = topics_.columns();
  Matrix scaled(kTile, k);
  Matrix information(k, k);
  for (std::size_t first = 0; first < topics_.rows(); first += kTile) {
    auto tile = view(scaled);
    tile.rows = std::min(kTile, topics_.rows() - first);
    for (std::size_t i = 0; i < tile.rows; ++i) {
      const float chance = chances_(first + i, lane);
      const float scale = chance > 0 ? 1 / std::sqrt(chance) : 0;
      std::ranges::transform(topics_.row(first + i), scaled.data(i),
                             [&](float a) { return scale * a; });
    }
    add_upper_gram(tile, information);
    poll_();
  }
  information_ = information.cast<double>();
}

void StandardErrors::invert_information(const Document& document) {
  const std::size_t k = topics_.columns();
  for (double ridge = kRidge;; ridge *= kRidgeGrowth) {
    if (ridge > 1) return;
    for (std::size_t j = 0; j < k; ++j) information_(j, j) *= 1 + ridge;
    if (cholesky_.factor(information_, 0, poll_)) break;
  }
  // Q⁻¹1 is x. Taking it from Q as rounded lets the errors cancel when a share is near 1.
  std::vector<double> shares(k);
  std::vector<double> diagonal(k);
  for (std::size_t i = 0; i < k; ++i) {
    const auto row = cholesky_.row(i);
    const double sum = std::reduce(row.begin(), row.end());
    for (std::size_t j = 0; j <= i; ++j) {
      shares[j] += sum * row[j];
      diagonal[j] += row[j] * row[j];
    }
  }
  const double total = std::reduce(shares.begin(), shares.end());
  for (std::size_t j = 0; j < k; ++j) {
    const double variance = (diagonal[j] - (shares[j] * shares[j] / total)) / document.tokens;
    if (variance >= 0) document.out[j] = std::min(std::sqrt(variance), kLargestStandardError);
  }
}

void StandardErrors::find(std::span<const Document> documents) {
  const std::size_t k = topics_.columns();
  for (const Document& document : documents) {
    std::ranges::fill(document.out, k == 1 ? 0 : kLargestStandardError);
  }
  if (k == 1) return;
  find_chances(documents);
  if (sketch_ != nullptr) {
    Matrix weights = std::move(chances_);
    for (std::size_t w = 0; w < weights.rows(); ++w) {
      const float total = sketch_->totals()[w];
      for (float& entry : weights.row(w)) entry = entry > 0 ? total * (total / entry) : 0;
    }
    sketch_->sum_products(weights, poll_, sums_);
  }
  for (std::size_t lane = 0; lane < documents.size(); ++lane) {
    if (documents[lane].tokens == 0) continue;
    if (sketch_ != nullptr) {
      sketch_->unpack(sums_, lane, information_);
    } else {
      sum_information(lane);
    }
    invert_information(documents[lane]);
  }
}

}  // namespace killick
