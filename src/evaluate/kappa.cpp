#include "evaluate/kappa.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "infer/certificate.h"
#include "infer/cholesky.h"
#include "infer/wide_products.h"
#include "kernels/dense.h"
#include "kernels/sums.h"

namespace killick {
namespace {

// More than rounding can hide of ‖Ax‖₁, relative to ‖x‖₁.
constexpr double kRounding = 1e-10;
// Any x gives a valid bound, so these trade only its tightness against time.
constexpr int kSteps = 20;
constexpr double kSmoothingDecay = 0.7;
constexpr std::size_t kLeastClimbs = 2;
constexpr std::size_t kMostClimbs = 12;
// Small enough to order only the entries in which a witness ties.
constexpr double kTieBreak = 1e-6;

double ratio(std::span<const double> x, double image_norm) {
  const double size = one_norm(x);
  return size > 0 ? size / (image_norm + (kRounding * size)) : 0;
}

std::vector<std::size_t> largest_entries(std::span<const double> values, std::size_t count) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t j) { return std::pair(-std::abs(values[j]), j); });
  order.resize(std::min(count, order.size()));
  return order;
}

double climb(const Geometry& geometry, std::span<const double> start,
             const std::vector<std::size_t>& support, Workers& workers) {
  Table<double> topics(geometry.topics.rows(), support.size());
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    std::ranges::transform(support, topics.data(w),
                           [&](std::size_t j) { return geometry.topics(w, j); });
  }
  Table<double> x(1, support.size());
  std::ranges::transform(support, x.data(), [&](std::size_t j) { return start[j]; });
  std::vector<double> image(topics.rows());
  double best = 0;
  // Each word's weight is capped, less and less, so that an early zero in Ax is not there to stay.
  double smoothing = 1 / static_cast<double>(geometry.topic_count());
  for (int step = 0;; ++step, smoothing *= kSmoothingDecay) {
    for (std::size_t w = 0; w < image.size(); ++w) {
      image[w] = dot(x.row(0), topics.row(w));
    }
    const double norm = one_norm(image);
    best = std::max(best, ratio(x.row(0), norm));
    if (step == kSteps || !std::isnormal(norm)) return best;
    for (std::size_t w = 0; w < image.size(); ++w) {
      const double scale = geometry.inverse_weights[w];
      image[w] = std::sqrt(scale / ((scale * std::abs(image[w]) / norm) + smoothing));
    }
    const Table<double> weighted = scale_rows(topics, image, workers);
    for (double& entry : x.row(0)) entry = entry > 0 ? 1 : -1;
    const Table<double> gram = gram_of(view(weighted), workers);
    // Only an LU factorisation leads on to the null vector of dependent topics.
    const Table<double> inverted = inverse_of_gram(gram, workers);
    x = product(view(x), inverted.rows() > 0 ? inverted : inverse(gram, workers), workers);
  }
}

}  // namespace

double kappa_bound(const Geometry& geometry, const Table<double>& witnesses, std::size_t entries,
                   Workers& workers) {
  const std::size_t k = geometry.topic_count();
  if (entries >= k && !geometry.dependent.empty()) return std::numeric_limits<double>::infinity();
  std::vector<std::vector<std::size_t>> supports;
  Table<double> starts(k, k);
  for (std::size_t i = 0; i < k; ++i) {
    // A witness for a large δ is sparse, so the topics most like this one break the ties.
    std::vector<double> start(k);
    for (std::size_t j = 0; j < k; ++j)
      start[j] = witnesses(i, j) - (kTieBreak * geometry.gram(i, j));
    workers.poll();
    supports.push_back(largest_entries(start, entries));
    for (const std::size_t j : supports[i]) starts(i, j) = start[j];
  }
  auto ratios = image_norms(geometry.topics, starts, workers);
  for (std::size_t i = 0; i < k; ++i) ratios[i] = ratio(starts.row(i), ratios[i]);
  double best = 1;
  // A climb costs in proportion to r², so narrow ones can be many.
  const auto chosen = largest_entries(ratios, std::clamp(k / entries, kLeastClimbs, kMostClimbs));
  for (std::size_t done = 0; done < chosen.size(); ++done) {
    workers.report("bounding kappa",
                   static_cast<double>(done) / static_cast<double>(chosen.size()));
    best =
        std::max(best, climb(geometry, starts.row(chosen[done]), supports[chosen[done]], workers));
  }
  return best;
}

}  // namespace killick
