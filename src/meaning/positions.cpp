#include "meaning/positions.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/dense.h"
#include "kernels/dispatch.h"
#include "kernels/sums.h"
#include "kernels/views.h"
#include "killick/error.h"

namespace killick {
namespace {

// Sets the one row of `sum` to the weighted rows of a document's words that have rows.
void sum_rows(const Matrix& table, std::span<const std::uint32_t> words, const float* weights,
              Matrix& sum) {
  const auto end = std::ranges::lower_bound(words, table.rows());
  const auto size = static_cast<std::size_t>(end - words.begin());
  kernels::active().gather({.words = words.data(), .counts = weights, .size = size},
                           kernels::rows_of(table), sum.data());
}

}  // namespace

void EmbeddedCounts::check_rows() const {
  if (rows.empty() && counts.documents() > 0) embeddings.check_rows(begin + counts.documents());
  const auto is_beyond = [&](std::size_t row) { return row >= embeddings.rows(); };
  if (!rows.empty() &&
      (rows.size() != counts.documents() || std::ranges::any_of(rows, is_beyond))) {
    throw Error("each document needs a row of the embeddings");
  }
}

float make_unit(std::span<float> vector) {
  const float length =
      std::sqrt(sum_of_products<float>(vector.data(), vector.data(), vector.size()));
  const float scale = length > 0 ? 1 / length : 0;
  for (float& x : vector) x *= scale;
  return length;
}

Directions directions_of(const Landmarks& landmarks, const EmbeddedCounts& documents,
                         std::size_t first, std::size_t last) {
  Directions result;
  result.centred = Matrix(last - first, landmarks.mean.size());
  for (std::size_t d = 0; d < last - first; ++d) {
    const auto row = result.centred.row(d);
    if (!documents.read(first + d, row)) continue;
    std::ranges::transform(row, landmarks.mean, row.begin(), std::minus{});
    make_unit(row);
  }
  if (landmarks.axes.columns() == 0) return result;
  Workers alone(1);
  result.projected = product(view(result.centred), landmarks.axes, alone);
  for (std::size_t d = 0; d < last - first; ++d) {
    result.retained.push_back(make_unit(result.projected.row(d)));
  }
  return result;
}

void topics_by_words(const Landmarks& landmarks, const Counts& counts, std::size_t row,
                     Matrix& roots) {
  sum_rows(landmarks.word_topics, counts.words(row), counts.counts(row).data(), roots);
  for (float& x : roots.row(0)) x = std::sqrt(x);
  make_unit(roots.row(0));
}

Positions positions_of(const Landmarks& landmarks, const Matrix& projected, const Counts& counts,
                       std::size_t first) {
  const std::size_t axes = landmarks.axes.columns();
  const std::size_t documents = projected.rows();
  Positions result{
      .points = Matrix(documents, axes + landmarks.usual_topics.size()),
      .agreement = std::vector<float>(documents, std::numeric_limits<float>::quiet_NaN())};
  Matrix by_words(1, axes);
  Matrix roots(1, landmarks.usual_topics.size());
  std::vector<float> ones;
  const auto weight = static_cast<float>(landmarks.weight_of_meanings);
  for (std::size_t d = 0; d < documents; ++d) {
    if (std::ranges::all_of(projected.row(d), std::logical_not{})) continue;
    const auto words = counts.words(first + d);
    ones.resize(std::max(ones.size(), words.size()), 1);
    sum_rows(landmarks.word_meanings, words, ones.data(), by_words);
    const bool has_words = make_unit(by_words.row(0)) > 0;
    const auto meaning = result.points.row(d).first(axes);
    std::ranges::transform(projected.row(d), by_words.row(0), meaning.begin(),
                           [&](float own, float of_words) { return own + (weight * of_words); });
    make_unit(meaning);
    if (!has_words) continue;

    result.agreement[d] = sum_of_products<float>(by_words.data(), projected.data(d), axes);
    const auto topics = result.points.row(d).subspan(axes);
    topics_by_words(landmarks, counts, first + d, roots);
    std::ranges::transform(roots.row(0), landmarks.usual_topics, topics.begin(), std::minus{});
    make_unit(topics);
    for (float& x : topics) x *= static_cast<float>(std::sqrt(landmarks.weight_of_topics));
    make_unit(result.points.row(d));
  }
  return result;
}

}  // namespace killick
