#include "meaning/positions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>

#include "kernels/dense.h"
#include "killick/error.h"
#include "killick/meaning.h"

namespace killick {
namespace {

constexpr std::size_t kDocumentsInTask = 96;  // Their scores stay in the cache.
constexpr std::size_t kLanes = 32;

// Text of a wholly different kind keeps more of the usual agreement than this, if the encoder is
// the same, and text that means what the training text did keeps far more. The standard errors
// spare a few odd documents.
constexpr double kLeastPartIfForeign = 0.1;
constexpr double kLeastPartIfFamiliar = 0.3;
constexpr double kStandardErrors = 3;
constexpr double kSquaresOfDoubt = 0.25;  // As if one more document were far off.
constexpr double kLeastKnownPart = 0.7;

float dot(std::span<const float> a, const float* b) {
  return std::transform_reduce(a.begin(), a.end(), b, 0.0F);
}

void add_scaled(std::span<const float> from, float scale, std::span<float> to) {
  for (std::size_t i = 0; i < from.size(); ++i) to[i] += scale * from[i];
}

using Scored = std::pair<float, std::uint32_t>;  // The score is negated, so the best sorts first.

// Of the maxima of interleaved runs, which vectors find at once, the count-th largest is a score
// that few others reach.
void find_best(std::span<const float> scores, std::size_t count, std::vector<Scored>& best) {
  std::array<float, kLanes> maxima{};
  maxima.fill(std::numeric_limits<float>::lowest());
  for (std::size_t first = 0; first + kLanes <= scores.size(); first += kLanes) {
    for (std::size_t i = 0; i < kLanes; ++i) maxima[i] = std::max(maxima[i], scores[first + i]);
  }
  float least = std::numeric_limits<float>::lowest();
  for (const float candidate : maxima) {
    unsigned reached = 0;
    for (const float other : maxima) reached += other >= candidate ? 1U : 0U;
    least = std::max(least, reached >= count ? candidate : least);
  }
  best.clear();
  for (std::uint32_t i = 0; i < scores.size(); ++i) {
    if (scores[i] >= least) best.emplace_back(-scores[i], i);
  }
  std::ranges::sort(best);
  best.resize(count);
}

void add_descriptions(const Landmarks& landmarks, std::span<const float> cosines,
                      std::vector<std::uint32_t>& words) {
  for (std::size_t t = 0; t < cosines.size(); ++t) {
    if (cosines[t] < landmarks.least_cosines[t]) continue;
    if (cosines[t] >= std::min(landmarks.sure_cosines[t], std::ranges::max(cosines))) {
      words.push_back(static_cast<std::uint32_t>(landmarks.points.columns() + t));
    }
  }
}

// For a run of documents, on the calling thread. `rows` has a row for each landmark.
Counts nearest_of_run(const Landmarks& landmarks, const Matrix& rows,
                      const EmbeddedCounts& documents, std::size_t first, std::size_t last,
                      Placed& result) {
  Workers alone(1);
  const Directions directions = directions_of(landmarks, documents, first, last, alone);
  const Positions positions = positions_of(landmarks, directions, documents.counts, first);
  const Matrix scores = product(view(positions.points), landmarks.points, alone);
  const bool has_descriptions = landmarks.descriptions.columns() > 0;
  const Matrix cosines = has_descriptions
                             ? product(view(directions.centred), landmarks.descriptions, alone)
                             : Matrix();
  const std::size_t in_set = landmarks.points.columns() / landmarks.sets;

  Counts counts(landmarks.size());
  std::vector<Scored> best;
  std::vector<std::uint32_t> words;
  std::vector<float> tokens;
  for (std::size_t d = 0; d < last - first; ++d) {
    words.clear();
    for (std::size_t set = 0; set < landmarks.sets && directions.retained[d] > 0; ++set) {
      find_best(scores.row(d).subspan(set * in_set, in_set), landmarks.nearest, best);
      for (const Scored& one : best) {
        words.push_back(static_cast<std::uint32_t>(set * in_set) + one.second);
      }
    }
    float sum = 0;
    for (const auto word : words) sum += dot(directions.projected.row(d), rows.data(word));
    result.placement.closeness[first + d] =
        words.empty() ? 0 : directions.retained[d] * sum / static_cast<float>(words.size());
    result.agreement[first + d] = positions.agreement[d];
    tokens.assign(words.size(), landmarks.tokens);
    if (has_descriptions && !words.empty()) add_descriptions(landmarks, cosines.row(d), words);
    tokens.resize(words.size(), landmarks.description_tokens);
    counts.add_document(words, tokens);
  }
  return counts;
}

std::string remedy_for(const Landmarks& landmarks) {
  return landmarks.encoder.empty() ? "; use the encoder that the model was fitted with"
                                   : "; encode them with " + landmarks.encoder;
}

void check_agreement(const Landmarks& landmarks, std::vector<float> agreement, bool is_familiar) {
  std::erase_if(agreement, [](float cosine) { return std::isnan(cosine); });
  if (agreement.empty()) return;
  const auto count = static_cast<double>(agreement.size());
  const double mean = std::reduce(agreement.begin(), agreement.end(), 0.0) / count;
  double squares = kSquaresOfDoubt;
  for (const float cosine : agreement) squares += (cosine - mean) * (cosine - mean);
  const double most = mean + (kStandardErrors * std::sqrt(squares) / count);
  const double least_part = is_familiar ? kLeastPartIfFamiliar : kLeastPartIfForeign;
  if (most >= least_part * landmarks.usual_agreement) return;
  throw Error(
      "these embeddings have nothing to do with their documents' words, so they are in another "
      "order or from another encoder" +
      remedy_for(landmarks) + ", in the documents' order");
}

}  // namespace

float make_unit(std::span<float> vector) {
  const float length = std::sqrt(dot(vector, vector.data()));
  const float scale = length > 0 ? 1 / length : 0;
  for (float& x : vector) x *= scale;
  return length;
}

Directions directions_of(const Landmarks& landmarks, const EmbeddedCounts& documents,
                         std::size_t first, std::size_t last, Workers& workers) {
  Directions result;
  result.centred = Matrix(last - first, landmarks.mean.size());
  for (std::size_t d = 0; d < last - first; ++d) {
    const auto row = result.centred.row(d);
    if (!documents.embeddings.read(documents.begin + first + d, row)) continue;
    add_scaled(landmarks.mean, -1, row);
    make_unit(row);
  }
  if (landmarks.axes.columns() == 0) return result;
  result.projected = product(view(result.centred), landmarks.axes, workers);
  for (std::size_t d = 0; d < last - first; ++d) {
    result.retained.push_back(make_unit(result.projected.row(d)));
  }
  return result;
}

void topics_by_words(const Landmarks& landmarks, const Counts& counts, std::size_t row,
                     std::span<float> roots) {
  std::ranges::fill(roots, 0.0F);
  const auto words = counts.words(row);
  for (std::size_t i = 0; i < words.size() && words[i] < landmarks.word_topics.rows(); ++i) {
    add_scaled(landmarks.word_topics.row(words[i]), counts.counts(row)[i], roots);
  }
  for (float& x : roots) x = std::sqrt(x);
  make_unit(roots);
}

Positions positions_of(const Landmarks& landmarks, const Directions& directions,
                       const Counts& counts, std::size_t first) {
  const std::size_t axes = landmarks.axes.columns();
  const std::size_t documents = directions.retained.size();
  Positions result{
      .points = Matrix(documents, axes + landmarks.usual_topics.size()),
      .agreement = std::vector<float>(documents, std::numeric_limits<float>::quiet_NaN())};
  for (std::size_t d = 0; d < documents; ++d) {
    if (directions.retained[d] == 0) continue;
    const auto meaning = result.points.row(d).first(axes);
    for (const std::uint32_t word : counts.words(first + d)) {
      if (word >= landmarks.word_meanings.rows()) break;
      add_scaled(landmarks.word_meanings.row(word), 1, meaning);
    }
    const bool has_words = make_unit(meaning) > 0;
    if (has_words) result.agreement[d] = dot(meaning, directions.projected.data(d));
    for (float& x : meaning) x *= static_cast<float>(landmarks.weight_of_meanings);
    add_scaled(directions.projected.row(d), 1, meaning);
    make_unit(meaning);
    if (!has_words) continue;

    const auto topics = result.points.row(d).subspan(axes);
    topics_by_words(landmarks, counts, first + d, topics);
    add_scaled(landmarks.usual_topics, -1, topics);
    make_unit(topics);
    for (float& x : topics) x *= static_cast<float>(std::sqrt(landmarks.weight_of_topics));
    make_unit(result.points.row(d));
  }
  return result;
}

Placed find_nearest(const Landmarks& landmarks, const EmbeddedCounts& documents, Workers& workers) {
  const std::size_t count = documents.counts.documents();
  Placed result{
      .placement = {.counts = Counts(landmarks.size()), .closeness = std::vector<float>(count)},
      .agreement = std::vector<float>(count)};
  const Matrix rows = landmarks.points.transposed();
  std::vector<Counts> runs((count + kDocumentsInTask - 1) / kDocumentsInTask);
  workers.for_ranges(count, kDocumentsInTask,
                     [&](std::size_t first, std::size_t last, std::size_t worker) {
                       if (worker == 0) workers.poll();
                       runs[first / kDocumentsInTask] =
                           nearest_of_run(landmarks, rows, documents, first, last, result);
                     });
  for (const Counts& run : runs) result.placement.counts.append(run);
  return result;
}

double quantile_of(std::vector<float> closeness, double share) {
  std::erase(closeness, 0.0F);  // Those have no embedding.
  if (closeness.empty()) return 0;
  const auto place = closeness.begin() +
                     static_cast<std::ptrdiff_t>(share * static_cast<double>(closeness.size()));
  std::ranges::nth_element(closeness, place);
  return *place;
}

double least_closeness_of(const std::vector<float>& closeness) {
  // A training document is a part of its own landmarks, and so is closer than a new one. The more
  // so, the fewer there are.
  constexpr double kQuantile = 0.01;
  constexpr double kPartOfQuantile = 0.85;
  constexpr double kDocumentsOfDoubt = 50;
  const auto count = static_cast<double>(closeness.size());
  return kPartOfQuantile * quantile_of(closeness, kQuantile) * count / (count + kDocumentsOfDoubt);
}

Placement place_checked(const Landmarks& landmarks, const EmbeddedCounts& documents,
                        std::span<const UnknownTokens> unknown, Workers& workers) {
  if (documents.embeddings.dimensions() != landmarks.mean.size()) {
    throw Error("these embeddings have " + std::to_string(documents.embeddings.dimensions()) +
                " dimensions, but the model's have " + std::to_string(landmarks.mean.size()) +
                remedy_for(landmarks));
  }
  Placed placed = find_nearest(landmarks, documents, workers);
  // In text of another kind, the few familiar words mean other things.
  for (std::size_t d = 0; d < placed.agreement.size(); ++d) {
    const auto words = documents.counts.words(d);
    const auto old = static_cast<double>(
        std::ranges::lower_bound(words, landmarks.word_meanings.rows()) - words.begin());
    const double all = static_cast<double>(words.size()) + (unknown.empty() ? 0 : unknown[d]);
    if (old < kLeastKnownPart * all) placed.agreement[d] = std::numeric_limits<float>::quiet_NaN();
  }
  check_agreement(landmarks, std::move(placed.agreement),
                  quantile_of(placed.placement.closeness, 0.5) >= landmarks.low_closeness);
  return std::move(placed.placement);
}

void place(const Model& model, const Embeddings& embeddings, TextCorpus& corpus, Workers& workers) {
  if (!model.landmarks)
    throw Error("this model was fitted to words alone, and takes no embeddings");
  const std::size_t documents = corpus.counts.documents();
  model.check_columns(corpus.counts.vocabulary_size());
  embeddings.check_rows(documents);
  workers.report("placing", 0);
  Placement found =
      place_checked(*model.landmarks, {.counts = corpus.counts, .embeddings = embeddings},
                    corpus.unknown_tokens, workers);
  // An encoder gives even a blank text some embedding.
  Counts kept(found.counts.vocabulary_size());
  for (std::size_t d = 0; d < documents; ++d) {
    const bool is_blank = corpus.blank.at(d) && !model.text.from_counts();
    const std::size_t size = is_blank ? 0 : found.counts.words(d).size();
    kept.add_document(found.counts.words(d).first(size), found.counts.counts(d).first(size));
  }
  found.counts = std::move(kept);
  corpus.placement = std::move(found);
}

}  // namespace killick
