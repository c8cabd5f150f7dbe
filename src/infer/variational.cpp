#include "infer/variational.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/digamma.h"
#include "infer/document_solver.h"
#include "kernels/dispatch.h"
#include "kernels/views.h"

namespace killick {

void variational_proportions(const Model& model, const kernels::Document& document,
                             std::span<double> out) {
  // These two are scikit-learn's defaults, so that an imported model gives that tool's answers.
  constexpr int kMostSteps = 100;
  constexpr double kLeastMeanChange = 1e-3;
  constexpr double kLeastWeight = 1e-8;  // Keeps every word's chance within single precision.
  const Matrix& topics =
      model.variational_topics.rows() > 0 ? model.variational_topics : model.topics;
  DocumentBuffer known;
  for (std::size_t i = 0; i < document.size; ++i) {
    if (emitted(topics.row(document.words[i]))) known.add(document.words[i], document.counts[i]);
  }
  const std::size_t k = out.size();
  Matrix theta(1, k);
  Matrix ratios(1, k);
  std::ranges::fill(out, 1);
  for (int step = 0; step < kMostSteps; ++step) {
    const double largest = digamma(std::ranges::max(out));
    std::ranges::transform(out, theta.data(), [&](double gamma) {
      return static_cast<float>(std::max(std::exp(digamma(gamma) - largest), kLeastWeight));
    });
    kernels::active().mixture_ratios(known.view(), kernels::rows_of(topics), theta.data(),
                                     ratios.data());
    double change = 0;
    for (std::size_t j = 0; j < k; ++j) {
      const double next = model.records[j].prior + (double{theta(0, j)} * ratios(0, j));
      change += std::abs(next - out[j]);
      out[j] = next;
    }
    if (change < kLeastMeanChange * static_cast<double>(k)) break;
  }
  const double total = std::reduce(out.begin(), out.end());
  for (double& gamma : out) gamma /= total;
}

}  // namespace killick
