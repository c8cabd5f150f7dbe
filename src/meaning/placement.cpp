#include "meaning/placement.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>

#include "kernels/dispatch.h"
#include "kernels/sums.h"
#include "kernels/views.h"
#include "killick/error.h"
#include "killick/meaning.h"
#include "meaning/nearest.h"

namespace killick {
namespace {

// Text of a wholly different kind keeps more of the usual agreement than this, if the encoder is
// the same, and text that means what the training text did keeps far more. The standard errors
// spare a few odd documents.
constexpr double kLeastPartIfForeign = 0.1;
constexpr double kLeastPartIfFamiliar = 0.3;
constexpr double kStandardErrors = 3;
constexpr double kPriorSquares = 0.25;  // As if one more document were far off.
constexpr double kLeastKnownPart = 0.7;

void add_descriptions(const Landmarks& landmarks, std::span<const float> cosines,
                      std::vector<std::uint32_t>& words) {
  for (std::size_t t = 0; t < cosines.size(); ++t) {
    if (cosines[t] < landmarks.least_cosines[t]) continue;
    if (cosines[t] >= std::min(landmarks.sure_cosines[t], std::ranges::max(cosines))) {
      words.push_back(static_cast<std::uint32_t>(landmarks.points.columns() + t));
    }
  }
}

class Placer {
 public:
  explicit Placer(const Landmarks& landmarks)
      : landmarks_(landmarks),
        search_(landmarks.points, landmarks.sets),
        meanings_(corner(landmarks.points, landmarks.axes.columns(), landmarks.points.columns())
                      .transposed()),
        ones_(landmarks.sets * landmarks.nearest, 1) {}

  // For a run of documents, on the calling thread. Returns their extra words.
  Counts place(const EmbeddedCounts& documents, std::size_t first, std::size_t last,
               Placed& result) const {
    Workers alone(1);
    const Directions directions = directions_of(landmarks_, documents, first, last);
    const Positions positions =
        positions_of(landmarks_, directions.projected, documents.counts, first);
    const auto nearest = search_.find(view(positions.points), landmarks_.nearest);
    const bool has_descriptions = landmarks_.descriptions.columns() > 0;
    const Matrix cosines = has_descriptions
                               ? product(view(directions.centred), landmarks_.descriptions, alone)
                               : Matrix();
    Counts counts(landmarks_.size());
    Matrix sum(1, meanings_.columns());
    std::vector<std::uint32_t> words;
    std::vector<float> tokens;
    for (std::size_t d = 0; d < last - first; ++d) {
      result.agreement[first + d] = positions.agreement[d];
      if (directions.retained[d] == 0) {
        counts.add_document({}, {});
        continue;
      }
      const auto own = std::span(nearest).subspan(d * ones_.size(), ones_.size());
      kernels::active().gather({.words = own.data(), .counts = ones_.data(), .size = own.size()},
                               kernels::rows_of(meanings_), sum.data());
      result.placement.closeness[first + d] =
          directions.retained[d] / static_cast<float>(own.size()) *
          sum_of_products<float>(sum.data(), directions.projected.data(d), sum.columns());
      words.assign(own.begin(), own.end());
      tokens.assign(words.size(), landmarks_.tokens);
      if (has_descriptions) add_descriptions(landmarks_, cosines.row(d), words);
      tokens.resize(words.size(), landmarks_.description_tokens);
      counts.add_document(words, tokens);
    }
    return counts;
  }

 private:
  const Landmarks& landmarks_;
  NearestSearch search_;
  Matrix meanings_;  // A row for each landmark, without the words' topics.
  std::vector<float> ones_;
};

std::string remedy_for(const Landmarks& landmarks) {
  return landmarks.encoder.empty() ? "; use the encoder that the model was fitted with"
                                   : "; encode them with " + landmarks.encoder;
}

void check_agreement(const Landmarks& landmarks, std::vector<float> agreement, bool is_familiar) {
  std::erase_if(agreement, [](float cosine) { return std::isnan(cosine); });
  if (agreement.empty()) return;
  const auto count = static_cast<double>(agreement.size());
  const double mean = std::reduce(agreement.begin(), agreement.end(), 0.0) / count;
  double squares = kPriorSquares;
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

void check_shape(const Landmarks& landmarks, const EmbeddedCounts& documents) {
  documents.check_rows();
  if (documents.embeddings.dimensions() != landmarks.mean.size()) {
    throw Error("these embeddings have " + std::to_string(documents.embeddings.dimensions()) +
                " dimensions, but the model's have " + std::to_string(landmarks.mean.size()) +
                remedy_for(landmarks));
  }
}

Placed find_nearest(const Landmarks& landmarks, const EmbeddedCounts& documents, Workers& workers) {
  const std::size_t count = documents.counts.documents();
  Placed result{
      .placement = {.counts = Counts(landmarks.size()), .closeness = std::vector<float>(count)},
      .agreement = std::vector<float>(count)};
  const Placer placer(landmarks);
  constexpr std::size_t kDocumentsInTask = NearestSearch::kRowsAtOnce;
  std::vector<Counts> runs((count + kDocumentsInTask - 1) / kDocumentsInTask);
  workers.for_ranges(
      count, kDocumentsInTask, [&](std::size_t first, std::size_t last, std::size_t worker) {
        if (worker == 0) workers.poll();
        runs[first / kDocumentsInTask] = placer.place(documents, first, last, result);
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
  constexpr double kShrinkageDocuments = 50;
  const auto count = static_cast<double>(closeness.size());
  return kPartOfQuantile * quantile_of(closeness, kQuantile) * count /
         (count + kShrinkageDocuments);
}

Placement place_checked(const Landmarks& landmarks, const EmbeddedCounts& documents,
                        std::span<const UnknownTokens> unknown, Workers& workers) {
  check_shape(landmarks, documents);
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
