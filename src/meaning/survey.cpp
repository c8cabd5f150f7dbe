#include "meaning/survey.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "kernels/dense.h"
#include "killick/error.h"
#include "learn/spectral/subspace.h"
#include "meaning/nearest.h"
#include "meaning/placement.h"

namespace killick {
namespace {

constexpr std::size_t kLeastDocuments = 16;
constexpr double kStandardErrorsOfChance = 4;
// The principal axes and the usual closeness are as good from so many documents as from all.
constexpr std::size_t kAmpleDocuments = 4096;
// A word's mean is shrunk as if so many more documents of no particular meaning held it.
constexpr double kShrinkageDocuments = 5;
constexpr std::size_t kLeastWordTopics = 20;
constexpr std::size_t kMostWordTopics = 100;
constexpr std::size_t kDocumentsForEachLandmark = 4;
constexpr std::size_t kLeastInSet = 500;
constexpr double kLowQuantile = 0.1;
// So many of the sample's nearest documents are surely a described theme's.
constexpr std::size_t kSureDocuments = 3;

// A table whose runs of rows are made by `rows_from(first, last)`.
template <class RowsFrom>
Matrix stacked(std::size_t rows, std::size_t columns, Workers& workers, RowsFrom rows_from) {
  Matrix all(rows, columns);
  workers.for_ranges(rows, NearestSearch::kRowsAtOnce,
                     [&](std::size_t first, std::size_t last, std::size_t) {
                       const Matrix run = rows_from(first, last);
                       std::copy(run.data(), run.data(run.rows()), all.data(first));
                     });
  return all;
}

// The sample's counts, its documents' positions, the words' tables, and what the axes are found
// from.
double bytes_needed(const EmbeddedCounts& sample, const FitOptions& options) {
  const std::size_t dimensions = sample.embeddings.dimensions();
  const std::size_t documents = sample.counts.documents();
  const std::size_t width = std::min(options.tuning.embedding_axes, dimensions) + kMostWordTopics;
  const std::size_t ample = std::min(documents, kAmpleDocuments);
  const std::size_t numbers = (2 * sample.counts.entries()) + (2 * documents * width) +
                              (sample.counts.vocabulary_size() * width) +
                              (dimensions * (ample + (6 * std::min(dimensions, ample))));
  return static_cast<double>(numbers * sizeof(float));
}

std::vector<float> mean_of(const EmbeddedCounts& sample) {
  std::vector<float> direction(sample.embeddings.dimensions());
  std::vector<double> sums(direction.size());
  for (std::size_t d = 0; d < sample.counts.documents(); ++d) {
    if (sample.read(d, direction))
      std::ranges::transform(sums, direction, sums.begin(), std::plus{});
  }
  std::vector<float> mean(sums.size());
  const auto count = static_cast<double>(sample.counts.documents());
  std::ranges::transform(sums, mean.begin(),
                         [&](double x) { return static_cast<float>(x / count); });
  return mean;
}

// Each is scaled by a low power of its variance, so that the first few do not decide everything.
Matrix principal_axes(const Matrix& centred, const Tuning& tuning, Workers& workers) {
  constexpr float kLeastPartOfVariance = 1e-4F;
  // With more dimensions than documents, the documents' own products are the smaller problem.
  const bool is_wide = centred.columns() > centred.rows();
  const Matrix transposed = is_wide ? centred.transposed() : Matrix();
  const Matrix& tall = is_wide ? transposed : centred;
  auto eigen =
      symmetric_eigen(inner_products(view(tall), view(tall), workers).cast<float>(), workers);
  const std::size_t count = std::min(tuning.embedding_axes, eigen.values.size());
  Matrix axes = corner(eigen.vectors, eigen.vectors.rows(), count);
  for (std::size_t j = 0; j < count; ++j) {
    const float value = eigen.values[j];
    const bool is_real = value > kLeastPartOfVariance * eigen.values[0];
    const double scale = std::pow(value / eigen.values[0], -tuning.embedding_whitening) /
                         (is_wide ? std::sqrt(value) : 1);
    for (std::size_t i = 0; i < axes.rows(); ++i)
      axes(i, j) *= is_real ? static_cast<float>(scale) : 0;
  }
  return is_wide ? product(view(transposed), axes, workers) : axes;
}

// For each word, the sum of e over its documents, and their number.
struct SumsByWord {
  Matrix sums;
  std::vector<double> document_frequencies;

  SumsByWord(const Counts& counts, const Matrix& projected)
      : sums(counts.vocabulary_size(), projected.columns()),
        document_frequencies(counts.vocabulary_size()) {
    for (std::size_t d = 0; d < counts.documents(); ++d) {
      for (const std::uint32_t word : counts.words(d)) {
        std::ranges::transform(sums.row(word), projected.row(d), sums.data(word), std::plus{});
        ++document_frequencies[word];
      }
    }
  }

  [[nodiscard]] double squared_length(std::size_t word) const {
    return std::inner_product(sums.data(word), sums.data(word + 1), sums.data(word), 0.0);
  }

  [[nodiscard]] bool agree_beyond_chance(double documents, const Tuning& tuning) const {
    double cosines = 0;
    double variance = 0;
    double words = 0;
    for (std::size_t w = 0; w < document_frequencies.size(); ++w) {
      const double pairs = document_frequencies[w] * (document_frequencies[w] - 1);
      if (pairs == 0) continue;
      cosines += (squared_length(w) - document_frequencies[w]) / pairs;
      variance += 2 / pairs;
      ++words;
    }
    if (words == 0) return false;
    // The second term is for the pairs of documents that many words have in common.
    const double error = std::sqrt(((variance / (words * words)) + (2 / (documents * documents))) /
                                   static_cast<double>(sums.columns()));
    return cosines / words >
           std::max(tuning.least_embedding_agreement, kStandardErrorsOfChance * error);
  }

  Matrix take_meanings() {
    for (std::size_t w = 0; w < document_frequencies.size(); ++w) {
      const double count = document_frequencies[w] + kShrinkageDocuments;
      const auto scale = static_cast<float>(std::sqrt(squared_length(w)) / (count * count));
      for (float& x : sums.row(w)) x *= scale;
    }
    return std::move(sums);
  }
};

Matrix word_topics_of(const Counts& counts, const FitOptions& asked, double bytes_held,
                      Workers& workers) {
  FitOptions options = asked.saved_part();
  options.storage = asked.storage;
  options.storage.reserved += static_cast<std::size_t>(bytes_held);
  // With just as many as are asked for, the positions would repeat the faults of that fit.
  options.topics = std::clamp(asked.topics + (asked.topics / 2), kLeastWordTopics, kMostWordTopics);
  options.parents = 0;
  options.max_passes = static_cast<int>(options.tuning.word_topic_epochs);
  Model model;
  try {
    model = fit(counts, options, workers);
  } catch (const TooManyTopics&) {
    return {counts.vocabulary_size(), 1};  // The embeddings may still give that many.
  }
  for (std::size_t w = 0; w < model.word_count(); ++w) {
    const auto row = model.topics.row(w);
    for (std::size_t j = 0; j < row.size(); ++j)
      row[j] *= static_cast<float>(model.records[j].share);
    const float sum = std::reduce(row.begin(), row.end());
    for (float& x : row) {
      const float membership = sum > 0 ? x / sum : 0;
      // The least of them would slow the sums, as subnormal numbers, and add nothing.
      x = membership > 1e-4F ? membership * membership * membership : 0;
    }
  }
  return std::move(model.topics);
}

std::vector<float> usual_topics_of(const Landmarks& landmarks, const Counts& counts) {
  Matrix roots(1, landmarks.word_topics.columns());
  std::vector<float> mean(roots.columns());
  for (std::size_t d = 0; d < counts.documents(); ++d) {
    topics_by_words(landmarks, counts, d, roots);
    std::ranges::transform(mean, roots.row(0), mean.begin(), std::plus{});
  }
  for (float& x : mean) x /= static_cast<float>(counts.documents());
  return mean;
}

// Makes each row a landmark of its set, in which the words' topics have from none to twice their
// usual weight. The first set thus joins documents that say one thing in wholly different words.
Matrix as_landmarks(Matrix rows, std::size_t axes, std::size_t sets) {
  for (std::size_t l = 0; l < rows.rows(); ++l) {
    const std::size_t set = l / (rows.rows() / sets);
    const float weight = sets == 1 ? 1 : 2 * static_cast<float>(set) / static_cast<float>(sets - 1);
    const auto topics = rows.row(l).subspan(axes);
    for (float& x : topics) x *= std::sqrt(weight);
    make_unit(rows.row(l));
    for (float& x : topics) x *= std::sqrt(weight);
  }
  return rows.transposed();
}

void add_descriptions(const std::vector<DescribedTheme>& described, const EmbeddedCounts& sample,
                      const Tuning& tuning, Landmarks& landmarks, Workers& workers) {
  if (described.empty()) return;
  Matrix rows(described.size(), landmarks.mean.size());
  for (std::size_t t = 0; t < described.size(); ++t) {
    const std::vector<float>& own = described[t].embedding;
    if (own.size() != rows.columns() ||
        !Embeddings(own.data(), 1, own.size()).read(0, rows.row(t))) {
      throw Error("the description of " + described[t].name +
                  " must be embedded by the encoder that the documents were");
    }
    std::ranges::transform(rows.row(t), landmarks.mean, rows.data(t), std::minus{});
    make_unit(rows.row(t));
  }
  landmarks.descriptions = rows.transposed();
  landmarks.description_tokens = static_cast<float>(tuning.description_tokens) * landmarks.tokens;
  const auto cosines_of = [&](std::size_t first, std::size_t last) {
    Workers alone(1);
    const Matrix centred = directions_of(landmarks, sample, first, last).centred;
    return product(view(centred), landmarks.descriptions, alone);
  };
  Matrix cosines =
      stacked(sample.counts.documents(), described.size(), workers, cosines_of).transposed();
  for (std::size_t t = 0; t < described.size(); ++t) {
    const auto own = cosines.row(t);
    const double squares = std::inner_product(own.begin(), own.end(), own.begin(), 0.0);
    const double deviation = std::sqrt(squares / static_cast<double>(own.size()));
    std::ranges::nth_element(own, own.begin() + kSureDocuments, std::greater{});
    landmarks.sure_cosines.push_back(own[kSureDocuments]);
    landmarks.least_cosines.push_back(std::min(
        own[kSureDocuments], static_cast<float>(tuning.description_deviations * deviation)));
  }
}

// From the sample's last documents, which are not those that the landmarks started from.
void measure_usual_figures(const EmbeddedCounts& sample, Landmarks& landmarks, Workers& workers) {
  const std::size_t documents = sample.counts.documents();
  const std::size_t begin =
      documents - std::min(documents / kDocumentsForEachLandmark, kAmpleDocuments);
  Counts last(sample.counts.vocabulary_size());
  for (std::size_t d = begin; d < documents; ++d) {
    last.add_document(sample.counts.words(d), sample.counts.counts(d));
  }
  const auto rows = sample.rows.empty() ? sample.rows : sample.rows.subspan(begin);
  Placed placed = find_nearest(
      landmarks, {.counts = last, .embeddings = sample.embeddings, .begin = begin, .rows = rows},
      workers);
  landmarks.low_closeness = quantile_of(placed.placement.closeness, kLowQuantile);
  landmarks.least_closeness = least_closeness_of(placed.placement.closeness);
  std::erase_if(placed.agreement, [](float cosine) { return std::isnan(cosine); });
  landmarks.usual_agreement =
      std::reduce(placed.agreement.begin(), placed.agreement.end(), 0.0) /
      static_cast<double>(std::max<std::size_t>(placed.agreement.size(), 1));
}

}  // namespace

double median_length(const Counts& counts) {
  std::vector<double> lengths(counts.documents());
  for (std::size_t d = 0; d < lengths.size(); ++d) lengths[d] = counts.length(d);
  std::ranges::sort(lengths);
  return lengths.empty() ? 0 : lengths[lengths.size() / 2];
}

// Each set starts from other documents of the sample, and takes one step of k-means.
Matrix landmark_points(const Matrix& positions, std::size_t axes, std::size_t sets,
                       std::size_t in_set, Workers& workers) {
  Matrix starts(sets * in_set, positions.columns());
  for (std::size_t l = 0; l < starts.rows(); ++l) {
    std::ranges::copy(positions.row(l % positions.rows()), starts.data(l));
  }
  const NearestSearch search(as_landmarks(starts, axes, sets), sets);
  std::vector<std::uint32_t> nearest(positions.rows() * sets);
  workers.for_ranges(positions.rows(), NearestSearch::kRowsAtOnce,
                     [&](std::size_t first, std::size_t last, std::size_t) {
                       Columns<const float> run = view(positions);
                       run.data += first * run.stride;
                       run.rows = last - first;
                       std::ranges::copy(search.find(run, 1), &nearest[first * sets]);
                     });
  Matrix means(starts.rows(), starts.columns());
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    const auto mean = means.row(nearest[i]);
    std::ranges::transform(mean, positions.row(i / sets), mean.begin(), std::plus{});
  }
  return as_landmarks(std::move(means), axes, sets);
}

std::optional<Landmarks> survey(const EmbeddedCounts& sample,
                                const std::vector<DescribedTheme>& described,
                                const FitOptions& options, Workers& workers) {
  const std::size_t documents = sample.counts.documents();
  if (documents < kLeastDocuments) return std::nullopt;
  const Tuning& tuning = options.tuning;
  const double held = bytes_needed(sample, options);
  std::ignore = options.storage.left_after(held);
  Landmarks landmarks;
  landmarks.mean = mean_of(sample);
  const std::size_t dimensions = landmarks.mean.size();
  landmarks.axes =
      principal_axes(stacked(std::min(documents, kAmpleDocuments), dimensions, workers,
                             [&](std::size_t first, std::size_t last) {
                               return directions_of(landmarks, sample, first, last).centred;
                             }),
                     tuning, workers);
  const std::size_t axes = landmarks.axes.columns();
  const Matrix projected =
      stacked(documents, axes, workers, [&](std::size_t first, std::size_t last) {
        return directions_of(landmarks, sample, first, last).projected;
      });
  SumsByWord words(sample.counts, projected);
  if (!words.agree_beyond_chance(static_cast<double>(documents), tuning)) return std::nullopt;

  landmarks.word_meanings = words.take_meanings();
  landmarks.word_topics = word_topics_of(sample.counts, options, held, workers);
  landmarks.usual_topics = usual_topics_of(landmarks, sample.counts);
  landmarks.weight_of_meanings = tuning.weight_of_word_meanings;
  landmarks.weight_of_topics = tuning.weight_of_word_topics;

  const std::size_t in_set =
      std::min(documents / kDocumentsForEachLandmark,
               std::max(tuning.landmarks_per_topic * options.topics, kLeastInSet));
  landmarks.sets = tuning.landmark_sets;
  // Few topics need few tokens to tell them apart, and more would split them at any tight cluster.
  const std::size_t needed = 2 * static_cast<std::size_t>(std::bit_width(options.topics - 1));
  landmarks.nearest = std::clamp<std::size_t>(std::min(in_set / options.topics, needed), 1,
                                              tuning.nearest_landmarks);
  const double tokens = tuning.landmark_tokens_per_word * median_length(sample.counts) /
                        static_cast<double>(landmarks.sets * landmarks.nearest);
  landmarks.tokens = static_cast<float>(std::max(1.0, std::floor(tokens)));
  const Matrix positions = stacked(
      std::min(documents, tuning.documents_per_landmark * in_set),
      axes + landmarks.usual_topics.size(), workers, [&](std::size_t first, std::size_t last) {
        Matrix run(last - first, axes);
        std::copy(projected.data(first), projected.data(last), run.data());
        return positions_of(landmarks, run, sample.counts, first).points;
      });
  landmarks.points = landmark_points(positions, axes, landmarks.sets, in_set, workers);
  add_descriptions(described, sample, tuning, landmarks, workers);
  measure_usual_figures(sample, landmarks, workers);
  return landmarks;
}

}  // namespace killick
