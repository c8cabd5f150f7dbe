// After an update by words, each topic's landmarks take one step of EM on the new documents. A new
// topic first gets the landmarks of the documents whose words give it the largest share.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "killick/error.h"
#include "killick/infer.h"
#include "killick/meaning.h"
#include "meaning/positions.h"

namespace killick {
namespace {

// In documents. It keeps every landmark possible under a topic that has few.
constexpr double kLeastEarlier = 1;

// The placements of the new documents are small beside their embeddings, so all are kept.
std::vector<Placement> placements_of(const Landmarks& landmarks, const StoredCorpus& corpus,
                                     const Embeddings& embeddings, Workers& workers) {
  const StoredCounts& stored = corpus.counts;
  std::vector<Placement> placements;
  placements.reserve(stored.blocks());
  for (std::size_t block = 0; block < stored.blocks(); ++block) {
    const TextCorpus some = corpus.read(block, block + 1);
    placements.push_back(place_checked(
        landmarks,
        {.counts = some.counts, .embeddings = embeddings, .begin = stored.first_row(block)},
        some.unknown_tokens, workers));
  }
  return placements;
}

class Absorber {
 public:
  Absorber(const StoredCorpus& corpus, std::vector<Placement> placements, Workers& workers)
      : corpus_(corpus), placements_(std::move(placements)), workers_(workers) {}

  void start_topics(const std::vector<std::int64_t>& ids, Model& model) {
    if (ids.empty()) return;
    std::vector<double> earlier(model.records.size(), HUGE_VAL);
    for (const std::int64_t id : ids) earlier[model.position_of(id)] = 0;
    add(model, expected_tokens(model, /*by_words_alone=*/true), earlier);
  }

  // `earlier` has the documents that each topic's landmarks stand for.
  void step(const std::vector<double>& earlier, Model& model) {
    add(model, expected_tokens(model, /*by_words_alone=*/false), earlier);
  }

  [[nodiscard]] double least_closeness() const {
    std::vector<float> all;
    for (const Placement& some : placements_)
      all.insert(all.end(), some.closeness.begin(), some.closeness.end());
    return least_closeness_of(all);
  }

 private:
  // The update's columns that entered the model have the model's words.
  [[nodiscard]] Counts words_of(const Model& model, std::size_t block) {
    if (rows_.empty()) {
      rows_.resize(corpus_.counts.vocabulary_size());
      std::uint32_t row = 0;
      for (std::size_t column = 0; column < rows_.size(); ++column) {
        const bool entered =
            row < model.word_count() &&
            (model.vocabulary.empty() || model.vocabulary[row] == corpus_.vocabulary[column]);
        rows_[column] = entered ? row++ : kNoRow;
      }
    }
    const Counts all = corpus_.counts.read(block);
    Counts known(model.word_count());
    for (std::size_t d = 0; d < all.documents(); ++d) {
      std::vector<std::uint32_t> words;
      std::vector<float> counts;
      for (std::size_t i = 0; i < all.words(d).size(); ++i) {
        if (rows_[all.words(d)[i]] == kNoRow) continue;
        words.push_back(rows_[all.words(d)[i]]);
        counts.push_back(all.counts(d)[i]);
      }
      known.add_document(words, counts);
    }
    return known;
  }

  // In documents, so that each adds 1 in all.
  Table<double> expected_tokens(const Model& model, bool by_words_alone) {
    const Model joint = joint_model(model);
    const Inferrer inferrer(by_words_alone ? model : joint, {.include_hidden = true}, workers_);
    Table<double> sums(model.landmark_topics.rows(), model.records.size());
    for (std::size_t block = 0; block < placements_.size(); ++block) {
      const Counts words = words_of(model, block);
      const Counts& extra = placements_[block].counts;
      const Inference found =
          inferrer.infer(by_words_alone ? words : joined(words, extra), workers_);
      for (std::size_t d = 0; d < extra.documents(); ++d) {
        if (words.words(d).empty()) continue;
        const auto shares = found.proportions.row(d);
        const auto largest = std::ranges::max_element(shares) - shares.begin();
        const double part = 1 / static_cast<double>(extra.words(d).size() + 1);
        for (const std::uint32_t landmark : extra.words(d)) {
          if (by_words_alone) {
            sums(landmark, largest) += part;
          } else {
            share_out(part, shares, model.landmark_topics.row(landmark), sums.row(landmark));
          }
        }
      }
    }
    return sums;
  }

  static void share_out(double tokens, std::span<const double> shares,
                        std::span<const float> chances, std::span<double> sums) {
    const double all = std::inner_product(shares.begin(), shares.end(), chances.begin(), 0.0);
    for (std::size_t j = 0; j < sums.size() && all > 0; ++j) {
      sums[j] += tokens * shares[j] * chances[j] / all;
    }
  }

  static void add(Model& model, const Table<double>& tokens, const std::vector<double>& earlier) {
    Matrix& topics = model.landmark_topics;
    for (std::size_t j = 0; j < topics.columns(); ++j) {
      if (std::isinf(earlier[j])) continue;
      const double kept = std::max(earlier[j], kLeastEarlier);
      double all = kept;
      for (std::size_t l = 0; l < topics.rows(); ++l) all += tokens(l, j);
      for (std::size_t l = 0; l < topics.rows(); ++l) {
        topics(l, j) = static_cast<float>(((kept * topics(l, j)) + tokens(l, j)) / all);
      }
    }
  }

  static constexpr std::uint32_t kNoRow = UINT32_MAX;

  const StoredCorpus& corpus_;
  std::vector<Placement> placements_;
  Workers& workers_;
  std::vector<std::uint32_t> rows_;
};

}  // namespace

Update update(const Model& model, const StoredCorpus& corpus, const Embeddings& embeddings,
              const FitOptions& options, Workers& workers, const UpdateOptions& growth) {
  if (!model.landmarks)
    throw Error("this model was fitted to words alone, and takes no embeddings");
  embeddings.check_rows(corpus.counts.documents());
  Absorber absorber(corpus, placements_of(*model.landmarks, corpus, embeddings, workers), workers);
  Update result = update(model, corpus, options, workers, growth);
  Model& grown = result.model;
  absorber.start_topics(result.new_topics, grown);
  if (grown.landmarks && !result.new_topics.empty()) {  // No landmark is near a new subject.
    double& least = grown.landmarks->least_closeness;
    least = std::min(least, absorber.least_closeness());
  }

  const double documents =
      growth.weight_of_earlier(corpus.counts.documents()) * model.totals.documents;
  const std::vector<double> shares = model.overall_shares();
  std::vector<double> earlier(grown.records.size());
  for (std::size_t j = 0; j < shares.size(); ++j) {
    const auto now = std::ranges::find(grown.records, model.records[j].id, &Topic::id);
    earlier[now - grown.records.begin()] = documents * shares[j];
  }
  absorber.step(earlier, grown);
  return result;
}

}  // namespace killick
