// A model's two halves, side by side and apart again.
#include <algorithm>
#include <numeric>

#include "killick/error.h"
#include "killick/meaning.h"

namespace killick {
namespace {

// Each column of a run of rows, scaled to sum to 1, and the sum that it had. A column with next to
// nothing there becomes like the average of the others.
std::pair<Matrix, std::vector<double>> half_of(const Matrix& joint, std::size_t begin,
                                               std::size_t end) {
  constexpr double kPartOfAverage = 1e-6;
  Matrix half(end - begin, joint.columns());
  std::vector<double> sums(joint.columns());
  for (std::size_t w = 0; w < half.rows(); ++w) {
    const auto row = joint.row(begin + w);
    const double floor =
        kPartOfAverage * std::reduce(row.begin(), row.end(), 0.0) / static_cast<double>(row.size());
    for (std::size_t j = 0; j < row.size(); ++j) {
      half(w, j) = static_cast<float>(row[j] + floor);
      sums[j] += half(w, j);
    }
  }
  for (std::size_t w = 0; w < half.rows(); ++w) {
    for (std::size_t j = 0; j < sums.size(); ++j)
      half(w, j) = static_cast<float>(half(w, j) / sums[j]);
  }
  return {std::move(half), std::move(sums)};
}

}  // namespace

double part_of_extra_words(const Model& model) {
  if (!model.landmarks) return 0;
  const Landmarks& landmarks = *model.landmarks;
  const double tokens = static_cast<double>(landmarks.sets * landmarks.nearest) * landmarks.tokens;
  const double words = model.totals.tokens / std::max(model.totals.documents, 1.0);
  return tokens / (tokens + std::max(words, 1.0));
}

Model joint_model(const Model& model) {
  if (!model.landmarks) throw Error("this model was fitted to words alone");
  const std::size_t words = model.word_count();
  const auto extra = static_cast<float>(part_of_extra_words(model));
  Model joint;
  joint.topics = Matrix(words + model.landmark_topics.rows(), model.records.size());
  for (std::size_t w = 0; w < joint.word_count(); ++w) {
    const auto row = w < words ? model.topics.row(w) : model.landmark_topics.row(w - words);
    const float part = w < words ? 1 - extra : extra;
    std::ranges::transform(row, joint.topics.data(w), [&](float chance) { return part * chance; });
  }
  joint.records = model.records;
  joint.topic_cooccurrence = model.topic_cooccurrence;
  joint.parents = model.parents;
  joint.merged_into = model.merged_into;
  joint.has_spare_topic = model.has_spare_topic;
  joint.options = model.options;
  joint.options.tuning.max_topics_for_background = 0;
  return joint;
}

Counts joined(const Counts& words, const Counts& extra_words) {
  if (words.documents() != extra_words.documents()) throw Error("each document needs both halves");
  const auto first_extra = static_cast<std::uint32_t>(words.vocabulary_size());
  Counts both(words.vocabulary_size() + extra_words.vocabulary_size());
  both.reserve(words.entries() + extra_words.entries());
  std::vector<std::uint32_t> columns;
  std::vector<float> counts;
  for (std::size_t d = 0; d < words.documents(); ++d) {
    columns.assign(words.words(d).begin(), words.words(d).end());
    counts.assign(words.counts(d).begin(), words.counts(d).end());
    for (const std::uint32_t extra : extra_words.words(d)) columns.push_back(first_extra + extra);
    counts.insert(counts.end(), extra_words.counts(d).begin(), extra_words.counts(d).end());
    both.add_document(columns, counts);
  }
  return both;
}

void set_joint_topics(const Model& joint, Model& model) {
  if (!model.landmarks || joint.records.size() != model.records.size() ||
      joint.word_count() <= model.landmarks->size()) {
    throw Error("the joint model does not belong to this model");
  }
  const std::size_t words = joint.word_count() - model.landmarks->size();
  auto [topics, parts] = half_of(joint.topics, 0, words);
  model.topics = std::move(topics);
  model.landmark_topics = half_of(joint.topics, words, joint.word_count()).first;
  double visible = 0;
  for (std::size_t j = 0; j < parts.size(); ++j) {
    parts[j] *= joint.records[j].share;
    if (!model.records[j].hidden) visible += parts[j];
  }
  for (std::size_t j = 0; j < parts.size(); ++j) {
    Topic& topic = model.records[j];
    topic.share = parts[j] / visible;
    std::erase_if(topic.seeds, [&](std::size_t row) { return row >= words; });
    for (const std::size_t row : topic.seeds) {
      const float own = model.topics(row, j);
      std::ranges::fill(model.topics.row(row), 0.0F);
      model.topics(row, j) = own;
    }
  }
  if (joint.totals.tokens > 0) model.totals.tokens = joint.totals.tokens * visible;
  model.inverse.reset();
}

}  // namespace killick
