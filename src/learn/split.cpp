#include "killick/split.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <string>

#include "killick/choose.h"
#include "killick/error.h"
#include "killick/fit.h"
#include "killick/infer.h"
#include "killick/names.h"

namespace killick {
namespace {

constexpr std::size_t kMostChosenParts = 10;
// A word is common in more than this share of the documents. If there are many such, the documents
// are long enough for the fit to cope.
constexpr double kMaxDocumentShare = 0.4;
constexpr int kMostCommonWords = 5;
// Of the documents that each part is promised, it may end with this share.
constexpr double kLeastFilled = 0.5;

// An update's corpus has further columns, for words that the model lacks.
Counts within(const Counts& counts, std::size_t columns) {
  Counts known(columns);
  for (std::size_t d = 0; d < counts.documents(); ++d) {
    const auto words = counts.words(d);
    const auto size =
        static_cast<std::size_t>(std::ranges::lower_bound(words, columns) - words.begin());
    known.add_document(words.first(size), counts.counts(d).first(size));
  }
  return known;
}

// The words that most of the documents hold say what the parts have in common. Left in, they would
// be one part's anchors, and that part would take nearly everything.
StoredCounts without_common_words(const StoredCounts& counts, const Storage& storage) {
  std::vector<double> document_frequencies(counts.vocabulary_size());
  for (std::size_t block = 0; block < counts.blocks(); ++block) {
    const Counts some = counts.read(block);
    for (std::size_t d = 0; d < some.documents(); ++d) {
      for (const std::uint32_t word : some.words(d)) ++document_frequencies[word];
    }
  }
  const double most = kMaxDocumentShare * static_cast<double>(counts.documents());
  const auto common =
      std::ranges::count_if(document_frequencies, [&](double count) { return count > most; });
  StoredCounts fewer(counts.vocabulary_size(), storage);
  for (std::size_t block = 0; block < counts.blocks(); ++block) {
    const Counts some = counts.read(block);
    Counts kept(some.vocabulary_size());
    for (std::size_t d = 0; d < some.documents(); ++d) {
      std::vector<float> times(some.counts(d).begin(), some.counts(d).end());
      for (std::size_t i = 0; i < times.size() && common <= kMostCommonWords; ++i) {
        if (document_frequencies[some.words(d)[i]] > most) times[i] = 0;
      }
      kept.add_document(some.words(d), times);
    }
    fewer.append(kept);
  }
  return fewer;
}

struct OwnDocuments {
  StoredCounts counts;
  std::size_t distinct = 0;
};

OwnDocuments own_documents(const Model& model, std::size_t topic, const StoredCounts& stored,
                           const Storage& storage, Workers& workers) {
  constexpr std::size_t kBlocksAtOnce = 16;
  const Inferrer inferrer(model, {.include_hidden = true}, workers);
  OwnDocuments own{.counts = StoredCounts(model.word_count(), storage)};
  std::set<std::uint64_t> fingerprints;
  for (std::size_t block = 0; block < stored.blocks(); block += kBlocksAtOnce) {
    const Counts some = within(stored.read(block, std::min(block + kBlocksAtOnce, stored.blocks())),
                               model.word_count());
    const Inference found = inferrer.infer(some, workers);
    Counts kept(model.word_count());
    for (std::size_t d = 0; d < some.documents(); ++d) {
      const auto shares = found.proportions.row(d);
      if (found.status[d] != Status::kOk || shares[topic] < std::ranges::max(shares)) continue;
      std::vector<float> times(some.counts(d).begin(), some.counts(d).end());
      for (std::size_t i = 0; i < times.size(); ++i) {
        const float* chances = model.topics.data(some.words(d)[i]);
        const double all = std::inner_product(shares.begin(), shares.end(), chances, 0.0);
        if (2 * shares[topic] * chances[topic] <= all) times[i] = 0;
      }
      kept.add_document(some.words(d), times);
      const std::size_t row = kept.documents() - 1;
      if (kept.length(row) >= 2) fingerprints.insert(kept.fingerprint(row));
    }
    own.counts.append(kept);
  }
  own.distinct = fingerprints.size();
  return own;
}

}  // namespace

std::vector<std::int64_t> split(Model& model, std::int64_t id, const StoredCorpus& corpus,
                                std::size_t parts, Workers& workers, const Storage& storage) {
  const std::size_t topic = model.position_of(id);
  if (parts == 1 ||
      model.records.size() + std::max<std::size_t>(parts, 2) > Model::kMaxTopics + 1) {
    throw invalid_option("topics", "at least 2, and leave the model at most 5,000 topics");
  }
  if (model.vocabulary.empty() || corpus.counts.vocabulary_size() < model.word_count()) {
    model.check_columns(corpus.counts.vocabulary_size());
  }
  const OwnDocuments own = own_documents(model, topic, corpus.learning_counts(), storage, workers);
  FitOptions options = model.options.saved_part();
  options.parents = 0;
  options.storage = storage;
  const auto for_each_part = static_cast<std::size_t>(options.tuning.sweep_documents_per_topic);
  const std::size_t most = own.distinct / for_each_part;
  if (most < std::max<std::size_t>(parts, 2)) {
    throw Error("topic " + std::to_string(id) + " is the largest in only " +
                std::to_string(own.distinct) + " different documents, and each part needs " +
                std::to_string(for_each_part) + "; give more documents, or ask for fewer parts");
  }
  const StoredCounts counts = without_common_words(own.counts, storage);
  const bool is_chosen = parts == 0;
  if (is_chosen) {
    std::vector<std::size_t> values(std::min(most, kMostChosenParts) - 1);
    std::iota(values.begin(), values.end(), 2);
    parts = choose_k(counts, {}, values, options, workers).recommended;
  }
  const double least_share =
      kLeastFilled * static_cast<double>(for_each_part) / static_cast<double>(own.distinct);
  for (options.topics = parts; options.topics >= (is_chosen ? 2 : parts); --options.topics) {
    const Model fitted = fit(counts, options, workers);
    if (fitted.records.back().share < least_share) continue;
    const std::vector<std::int64_t> ids = model.divide(id, fitted);
    name_by_phrases(model, corpus.phrases, ids, workers);
    return ids;
  }
  throw Error("the documents of topic " + std::to_string(id) +
              " leave a part nearly empty; give more documents, or ask for fewer parts");
}

}  // namespace killick
