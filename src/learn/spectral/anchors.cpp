#include "learn/spectral/anchors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/dense.h"
#include "kernels/dispatch.h"
#include "kernels/views.h"

namespace killick {
namespace {

constexpr std::size_t kGrain = 1024;

// A squared distance this far below the point's squared length is rounding error.
constexpr double kRounding = 1e-5;

Matrix as_row(const std::vector<double>& vector) {
  Matrix row(1, vector.size());
  std::ranges::transform(vector, row.data(), [](double x) { return static_cast<float>(x); });
  return row;
}

template <class A, class B>
double dot(const A& a, const B& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::vector<double> new_direction(std::span<const float> point,
                                  const std::vector<std::vector<double>>& directions) {
  std::vector<double> rest(point.begin(), point.end());
  for (const auto& direction : directions) {
    const double along = dot(rest, direction);
    for (std::size_t j = 0; j < rest.size(); ++j) rest[j] -= along * direction[j];
  }
  const double length = std::sqrt(dot(rest, rest));
  for (double& x : rest) x /= length;
  return rest;
}

std::vector<std::size_t> choose_greedily(const Matrix& points, Workers& workers) {
  std::vector<double> distances(points.rows());  // Squared, less what rounding could explain.
  for (std::size_t i = 0; i < points.rows(); ++i) {
    distances[i] = (1 - kRounding) * dot(points.row(i), points.row(i));
  }
  std::vector<std::size_t> chosen;
  std::vector<std::vector<double>> directions;
  std::vector<float> along(points.rows());
  while (chosen.size() < points.columns()) {
    const auto farthest = std::ranges::max_element(distances);
    if (farthest == distances.end() || *farthest <= 0) break;
    *farthest = 0;
    chosen.push_back(farthest - distances.begin());
    directions.push_back(new_direction(points.row(chosen.back()), directions));
    dot_with_rows(points, as_row(directions.back()), along, workers);
    for (std::size_t i = 0; i < points.rows(); ++i) distances[i] -= double{along[i]} * along[i];
  }
  return chosen;
}

// Row j of `duals` is orthogonal to every chosen point but the j-th, so its product with a point is
// proportional to that point's distance from the span of the others.
void revisit(const Matrix& points, std::vector<std::size_t>& chosen, const Tuning& tuning,
             Workers& workers) {
  const auto least_gain = static_cast<float>(tuning.anchor_swap_gain);
  Table<double> duals = inverse(select_rows(points, chosen).cast<double>(), workers).transposed();
  std::vector<float> distances(points.rows());
  for (std::size_t j = 0; j < chosen.size(); ++j) {
    const std::vector<double> dual(duals.row(j).begin(), duals.row(j).end());
    dot_with_rows(points, as_row(dual), distances, workers);
    const auto farthest =
        std::ranges::max_element(distances, {}, [](float x) { return std::abs(x); });
    if (std::abs(*farthest) < least_gain * std::abs(distances[chosen[j]])) continue;
    chosen[j] = farthest - distances.begin();
    const auto point = points.row(chosen[j]);
    const double pivot = dot(dual, point);
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      const double excess = (dot(duals.row(i), point) - (i == j ? 1 : 0)) / pivot;
      for (std::size_t c = 0; c < dual.size(); ++c) duals(i, c) -= excess * dual[c];
    }
  }
}

}  // namespace

void dot_with_rows(const Matrix& rows, const Matrix& vector, std::vector<float>& out,
                   Workers& workers) {
  workers.for_ranges(rows.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    kernels::active().dot_rows(kernels::rows_of(rows, begin), end - begin, vector.data(),
                               &out[begin]);
  });
}

void give_anchors_to_their_topics(const std::vector<std::size_t>& anchors, Matrix& memberships) {
  for (std::size_t j = 0; j < anchors.size(); ++j) {
    std::ranges::fill(memberships.row(anchors[j]), 0.0F);
    memberships(anchors[j], j) = 1;
  }
}

Matrix select_rows(const Matrix& matrix, const std::vector<std::size_t>& rows) {
  Matrix selected(rows.size(), matrix.columns());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(matrix.row(rows[i]), selected.data(i));
  }
  return selected;
}

std::vector<std::size_t> find_anchors(const Matrix& points, const Tuning& tuning,
                                      Workers& workers) {
  auto chosen = choose_greedily(points, workers);
  if (chosen.size() == points.columns()) revisit(points, chosen, tuning, workers);
  return chosen;
}

std::vector<std::size_t> surviving_anchors(const Matrix& counts, const std::vector<double>& tokens,
                                           std::vector<std::size_t> anchors, const Tuning& tuning) {
  const std::size_t k = anchors.size();
  std::vector<bool> taken(tokens.size());
  for (const auto anchor : anchors) taken[anchor] = true;
  std::vector<std::size_t> best = anchors;
  const auto shrunk_share = [&](std::size_t w, std::size_t j) {
    return counts(w, j) / (tokens[w] + tuning.anchor_shrinkage_tokens);
  };
  for (std::size_t w = 0; w < tokens.size(); ++w) {
    const std::size_t owner = std::max_element(counts.data(w), counts.data(w) + k) - counts.data(w);
    if (!taken[w] && shrunk_share(w, owner) > shrunk_share(best[owner], owner)) best[owner] = w;
  }
  for (std::size_t j = 0; j < k; ++j) {
    const std::size_t anchor = anchors[j];
    if (counts(anchor, j) < tuning.anchor_kept_share * tokens[anchor]) anchors[j] = best[j];
  }
  return anchors;
}

}  // namespace killick
