#include "learn/topics_from_counts.h"

#include <utility>

#include "kernels/dense.h"

namespace killick {

Matrix topics_from_counts(Matrix counts, double smoothing, Workers& workers) {
  constexpr std::size_t kGrain = 512;
  const std::size_t words = counts.rows();
  auto scales = column_sums(counts);
  for (double& x : scales) x = 1 / (x + (static_cast<double>(words) * smoothing));
  workers.for_ranges(words, kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t w = begin; w < end; ++w) {
      const auto row = counts.row(w);
      for (std::size_t j = 0; j < row.size(); ++j) {
        row[j] = static_cast<float>((row[j] + smoothing) * scales[j]);
      }
    }
  });
  return counts;
}

Matrix with_seeds_confined(Matrix topics, const Seeds& by_topic, Workers& workers) {
  confine_seeds(by_topic, topics);
  return topics_from_counts(std::move(topics), 0, workers);
}

}  // namespace killick
