#include "learn/spectral/themes.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/dense.h"
#include "learn/spectral/anchors.h"
#include "learn/spectral/candidates.h"

namespace killick {

Seeds place_themes(Seeds themes, const WordTotals& totals, const Tuning& tuning, Matrix& points,
                   std::vector<std::size_t>& anchors, Workers& workers) {
  std::ranges::sort(themes, {}, [&](const auto& words) {
    return std::pair(-sum_over(words, totals.tokens), words.front());
  });
  const std::size_t k = anchors.size();
  const std::vector<double> centre = centre_of(points, totals);
  std::vector<bool> taken(k);
  Seeds narrow;
  for (auto& words : themes) {
    const double tokens = std::max(sum_over(words, totals.tokens), 1e-9);
    // The theme's point and the centre, each to be written as a combination of the anchors.
    Table<double> point(2, k);
    std::ranges::copy(centre, point.data(1));
    for (const auto w : words) {
      for (std::size_t j = 0; j < k; ++j) point(0, j) += points(w, j) * totals.tokens[w] / tokens;
    }
    const auto solved = product(
        view(point), inverse(select_rows(points, anchors).cast<double>(), workers), workers);
    const auto parts = solved.row(0);
    const std::size_t nearest = std::ranges::max_element(parts) - parts.begin();
    const double all_parts =
        std::accumulate(parts.begin(), parts.end(), 1e-6,
                        [](double sum, double x) { return sum + std::max(x, 0.0); });
    const double topic_tokens = solved(1, nearest) * totals.all_tokens();
    const bool is_between_anchors = parts[nearest] < tuning.min_theme_anchor_part * all_parts;
    const bool is_minor = tokens < tuning.min_seed_prominence * topic_tokens;
    if (taken[nearest] || is_between_anchors || is_minor) {
      narrow.push_back(std::move(words));
      continue;
    }
    taken[nearest] = true;
    anchors[nearest] = words.front();
    std::ranges::transform(point.row(0), points.data(words.front()),
                           [](double x) { return static_cast<float>(x); });
  }
  return narrow;
}

double largest_share(double seed_documents, double documents, const Tuning& tuning) {
  return tuning.narrow_theme_growth * (seed_documents + 1) / documents;
}

}  // namespace killick
