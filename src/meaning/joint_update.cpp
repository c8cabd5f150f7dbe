// After an update by words, each topic's landmarks take one step of EM on a sample of the new
// documents.
//
// No landmark lies in a new subject, so its documents, as their words tell them, first give it
// some. Every topic then gets the landmarks of the documents in which its words are the most.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "killick/error.h"
#include "killick/infer.h"
#include "killick/meaning.h"
#include "meaning/placement.h"
#include "meaning/sample.h"
#include "meaning/survey.h"

namespace killick {
namespace {

// In documents. It keeps every landmark possible under a topic that has few.
constexpr double kLeastEarlier = 1;
constexpr std::size_t kMostDocumentsOfSubject = 1000;
constexpr float kChanceOfNewLandmark = 1e-8F;

// The counts of the words that entered the model, which keep their order.
Counts known_words(const Model& model, const StoredCorpus& corpus, const Counts& some) {
  constexpr std::uint32_t kNoRow = UINT32_MAX;
  std::vector<std::uint32_t> rows(corpus.counts.vocabulary_size());
  std::uint32_t row = 0;
  for (std::size_t column = 0; column < rows.size(); ++column) {
    const bool entered =
        row < model.word_count() &&
        (model.vocabulary.empty() || model.vocabulary[row] == corpus.vocabulary[column]);
    rows[column] = entered ? row++ : kNoRow;
  }
  Counts known(model.word_count());
  for (std::size_t d = 0; d < some.documents(); ++d) {
    std::vector<std::uint32_t> words;
    std::vector<float> counts;
    for (std::size_t i = 0; i < some.words(d).size(); ++i) {
      if (rows[some.words(d)[i]] == kNoRow) continue;
      words.push_back(rows[some.words(d)[i]]);
      counts.push_back(some.counts(d)[i]);
    }
    known.add_document(words, counts);
  }
  return known;
}

std::vector<std::size_t> rows_with_both(const Counts& words, const Counts& extra_words) {
  std::vector<std::size_t> rows;
  for (std::size_t d = 0; d < words.documents(); ++d) {
    if (!words.words(d).empty() && !extra_words.words(d).empty()) rows.push_back(d);
  }
  return rows;
}

std::size_t largest_of(std::span<const double> shares) {
  return std::ranges::max_element(shares) - shares.begin();
}

// Puts more landmarks at the end of each set.
void extend_sets(const Matrix& more, Landmarks& landmarks, Matrix& topics) {
  const std::size_t before = landmarks.points.columns() / landmarks.sets;
  const std::size_t added = more.columns() / landmarks.sets;
  Matrix points(more.rows(), landmarks.points.columns() + more.columns());
  Matrix longer(topics.rows() + more.columns(), topics.columns());
  for (std::size_t l = 0; l < longer.rows(); ++l) {
    const std::size_t set = std::min(l / (before + added), landmarks.sets);
    const std::size_t place = l - (set * (before + added));
    const bool is_new = set < landmarks.sets && place >= before;
    if (is_new) {
      std::ranges::fill(longer.row(l), kChanceOfNewLandmark);
    } else {
      std::ranges::copy(topics.row((set * before) + place), longer.data(l));
    }
    for (std::size_t i = 0; i < points.rows() && set < landmarks.sets; ++i) {
      points(i, l) = is_new ? more(i, (set * added) + place - before)
                            : landmarks.points(i, (set * before) + place);
    }
  }
  landmarks.points = std::move(points);
  topics = std::move(longer);
}

Matrix landmarks_among(const std::vector<std::size_t>& rows, const EmbeddedCounts& documents,
                       const Landmarks& landmarks, const Tuning& tuning, Workers& workers) {
  Matrix positions(rows.size(), landmarks.points.rows());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Directions own = directions_of(landmarks, documents, rows[i], rows[i] + 1);
    std::ranges::copy(
        positions_of(landmarks, own.projected, documents.counts, rows[i]).points.row(0),
        positions.data(i));
  }
  const std::size_t in_set =
      std::clamp<std::size_t>(rows.size() / 4, 1, tuning.landmarks_per_topic);
  return landmark_points(positions, landmarks.axes.columns(), landmarks.sets, in_set, workers);
}

// Mixes the documents' landmarks into each topic's, which stand for `earlier` documents. A document
// goes wholly to its largest topic, or else each of its tokens is shared out as EM does.
void absorb(const Counts& extra, const std::vector<std::size_t>& rows, const Table<double>& shares,
            bool to_largest, const std::vector<double>& earlier, Matrix& topics) {
  Table<double> sums(topics.rows(), topics.columns());
  for (const std::size_t d : rows) {
    const auto own = shares.row(d);
    const std::size_t largest = largest_of(own);
    const double part = 1 / static_cast<double>(extra.words(d).size());
    for (const std::uint32_t l : extra.words(d)) {
      if (to_largest) sums(l, largest) += part;
      const double all = std::inner_product(own.begin(), own.end(), topics.data(l), 0.0);
      for (std::size_t j = 0; j < own.size() && !to_largest && all > 0; ++j) {
        sums(l, j) += part * own[j] * topics(l, j) / all;
      }
    }
  }
  for (std::size_t j = 0; j < topics.columns(); ++j) {
    double all = 0;
    for (std::size_t l = 0; l < topics.rows(); ++l) {
      all += sums(l, j) += std::max(earlier[j], kLeastEarlier) * topics(l, j);
    }
    for (std::size_t l = 0; l < topics.rows(); ++l)
      topics(l, j) = static_cast<float>(sums(l, j) / all);
  }
}

// The sample's counts and proportions, and a few copies of the joint topics.
double bytes_needed(const Model& model, const Counts& words) {
  constexpr std::size_t kExtraEntries = 64;
  const std::size_t topics = model.records.size();
  const std::size_t rows = model.word_count() + model.landmark_topics.rows();
  return static_cast<double>(
      (sizeof(double) * ((4 * words.entries()) + (words.documents() * (topics + kExtraEntries)))) +
      (3 * sizeof(float) * rows * topics));
}

std::vector<double> earlier_documents(const Model& old, const Model& grown, double weight) {
  const std::vector<double> shares = old.overall_shares();
  std::vector<double> earlier(grown.records.size());
  for (std::size_t j = 0; j < shares.size(); ++j) {
    const auto now = std::ranges::find(grown.records, old.records[j].id, &Topic::id);
    earlier[now - grown.records.begin()] = weight * old.totals.documents * shares[j];
  }
  return earlier;
}

}  // namespace

Update update(const Model& model, const StoredCorpus& corpus, const Embeddings& embeddings,
              const FitOptions& options, Workers& workers, const UpdateOptions& growth) {
  if (!model.landmarks)
    throw Error("this model was fitted to words alone, and takes no embeddings");
  Landmarks landmarks = *model.landmarks;
  const EmbeddedSample sample = sample_of(corpus, embeddings, options.storage, workers);
  Update result = update(model, corpus, options, workers, growth);
  Model& grown = result.model;
  const Counts words = known_words(grown, corpus, sample.counts);
  std::ignore = options.storage.left_after(bytes_needed(grown, words));
  std::vector<UnknownTokens> unknown;
  for (std::size_t d = 0; d < sample.rows.size() && !corpus.unknown_tokens.empty(); ++d) {
    unknown.push_back(corpus.unknown_tokens[sample.rows[d]]);
  }
  const EmbeddedCounts documents{.counts = words, .embeddings = embeddings, .rows = sample.rows};
  Placement placed = place_checked(landmarks, documents, unknown, workers);
  const std::vector<std::size_t> rows = rows_with_both(words, placed.counts);
  const double sampled =
      static_cast<double>(sample.rows.size() + 1) / static_cast<double>(sample.embedded + 1);
  const auto earlier = earlier_documents(
      model, grown, sampled * growth.weight_of_earlier(corpus.counts.documents()));
  const InferOptions with_hidden{.include_hidden = true};

  if (!result.new_topics.empty()) {
    const Table<double> shares = infer(grown, words, workers, with_hidden).proportions;
    for (const std::int64_t id : result.new_topics) {
      std::vector<std::size_t> own = rows;
      const std::size_t topic = grown.position_of(id);
      std::erase_if(own, [&](std::size_t d) { return largest_of(shares.row(d)) != topic; });
      own.resize(std::min(own.size(), kMostDocumentsOfSubject));
      if (own.empty()) continue;
      extend_sets(landmarks_among(own, documents, landmarks, options.tuning, workers), landmarks,
                  grown.landmark_topics);
    }
    placed = find_nearest(landmarks, documents, workers).placement;
    landmarks.least_closeness =
        std::min(landmarks.least_closeness, least_closeness_of(placed.closeness));
    absorb(placed.counts, rows, shares, /*to_largest=*/true, earlier, grown.landmark_topics);
  }
  grown.landmarks = std::move(landmarks);
  const Inference found =
      infer(joint_model(grown), joined(words, placed.counts), workers, with_hidden);
  absorb(placed.counts, rows, found.proportions, /*to_largest=*/false, earlier,
         grown.landmark_topics);
  return result;
}

}  // namespace killick
