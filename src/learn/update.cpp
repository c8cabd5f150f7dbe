#include "killick/update.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "kernels/dense.h"
#include "killick/error.h"
#include "killick/near_copies.h"
#include "killick/runners.h"
#include "learn/calibration.h"
#include "learn/earlier_model.h"
#include "learn/memory_demand.h"
#include "learn/refine/refine.h"
#include "learn/spectral/anchors.h"
#include "learn/spectral/cooccurrence.h"
#include "learn/spectral/topic_cooccurrence.h"
#include "learn/topics_from_counts.h"
#include "learn/whole_documents.h"
#include "model/columns.h"

namespace killick {
namespace {

// Of words that were too rare to enter.
double unknown_tokens(const StoredCorpus& corpus) {
  const std::unordered_set<std::string_view> known(corpus.vocabulary.begin(),
                                                   corpus.vocabulary.end());
  double tokens = 0;
  for (const RemovedWord& word : corpus.removed) {
    const bool rare = word.reason == Removal::kRare || word.reason == Removal::kBeyondMaxWords;
    if (rare && !known.contains(word.word)) tokens += word.tokens;
  }
  return tokens;
}

// Works on the runner's words: those that the old model knows, and those of the new documents.
class Updater {
 public:
  Updater(const Model& old, const PreparedCorpus& prepared, const FitOptions& options,
          Workers& workers)
      : old_(old),
        columns_(prepared.columns),
        options_(options),
        tuning_(options.tuning),
        workers_(workers),
        runner_(make_runner(prepared, workers)),
        corpus_(*runner_, prepared.identity, options, workers),
        totals_(corpus_),
        k_(old.topic_count()) {}

  // Each word's tokens that the old topics do not explain.
  std::vector<double> surplus() {
    ExpectationRequest request{.topics = topics_for_any_word(old_, columns_),
                               .prior = old_.prior(),
                               .units = expectation_units(totals_.all().tokens)};
    ExpectationResult result;
    corpus_.run(request, result);
    std::vector<double> surplus = totals_.all().tokens;
    for (std::size_t w = 0; w < surplus.size(); ++w) {
      double expected = 0;
      for (std::size_t j = 0; j < k_; ++j) {
        expected += result.topic_tokens[j].value() * request.topics(w, j);
      }
      const double chance = tuning_.surplus_standard_errors * std::sqrt(expected);
      surplus[w] = std::max(0.0, surplus[w] - expected - chance - tuning_.surplus_burst_tokens);
    }
    return surplus;
  }

  // Sets all that refinement changes, for a model whose row of word w is rows[w].
  void refine(const std::vector<std::size_t>& rows, Model& model) {
    Start start = start_from_model(old_, columns_, totals_.all(), tuning_);
    Refinement refinement =
        begin_refinement(corpus_, totals_, kAllFolds, start, options_, workers_);
    refinement.run_until(options_.max_passes);
    model.diagnostics.converged = refinement.converged();
    Matrix counts = refinement.take_counts();
    start.earlier.reset();  // Makes room for the tables that follow.

    const std::vector<double> topic_tokens = column_sums(counts);
    Totals& totals = model.totals;
    totals.tokens = std::reduce(topic_tokens.begin(), topic_tokens.end());
    totals.documents += totals_.all().documents;
    totals.smoothing = tuning_.final_smoothing_share * refinement.smoothing();
    Matrix topics = topics_from_counts(std::move(counts), totals.smoothing, workers_);
    topics = with_seeds_confined(std::move(topics), start.seeds, workers_);

    const Table<double> joint = estimate_topic_cooccurrence(
        corpus_, totals_.all(), diagonal_of(topics), topics, tuning_, workers_);
    corpus_.clear();
    const double of_tokens = totals_.all().all_tokens() / totals.tokens;
    const auto of_documents = static_cast<float>(totals_.all().documents / totals.documents);
    for (std::size_t i = 0; i < k_; ++i) {
      Topic& topic = model.records[i];
      topic.share = topic_tokens[i] / totals.tokens;
      topic.prior = std::lerp(topic.prior, refinement.prior()[i], of_documents);
      for (std::size_t j = 0; j < k_; ++j) {
        double& chance = model.topic_cooccurrence(i, j);
        chance = std::lerp(chance, joint(i, j), std::min(of_tokens, 1.0));
      }
    }
    model.topics = Matrix(std::max(old_.word_count(), rows.back() + 1), k_);
    totals.document_frequencies.resize(model.word_count());
    for (std::size_t w = 0; w < rows.size(); ++w) {
      std::ranges::copy(topics.row(w), model.topics.data(rows[w]));
      totals.document_frequencies[rows[w]] += totals_.all().document_frequencies[w];
    }
  }

  [[nodiscard]] double tokens() const { return totals_.all().all_tokens(); }

 private:
  // Of the scaled co-occurrence, as the old R and the new topics foretell it.
  [[nodiscard]] std::vector<double> diagonal_of(const Matrix& topics) const {
    std::vector<double> diagonal = word_scaling(totals_.all().tokens, tuning_);
    const double all_tokens = tokens();
    for (std::size_t w = 0; w < diagonal.size(); ++w) {
      double chance = 0;
      for (std::size_t j = 0; j < k_; ++j) {
        chance += old_.topic_cooccurrence(j, j) * topics(w, j) * topics(w, j);
      }
      diagonal[w] *= diagonal[w] * all_tokens * chance;
    }
    return diagonal;
  }

  const Model& old_;
  const std::vector<std::uint32_t>& columns_;
  const FitOptions& options_;
  const Tuning& tuning_;
  Workers& workers_;
  std::unique_ptr<PassRunner> runner_;
  Checkpoints corpus_;
  FoldTotals totals_;
  std::size_t k_;
};

void check_can_update(const Model& model, const StoredCorpus& corpus) {
  if (model.totals.tokens == 0 || model.totals.document_frequencies.empty()) {
    throw Error("this model came from another tool and has no counts to add to; fit a new one");
  }
  const std::size_t columns = corpus.counts.vocabulary_size();
  if (model.vocabulary.empty()) {
    model.check_columns(columns);
  } else if (corpus.vocabulary.size() != columns || columns < model.word_count() ||
             !std::equal(model.vocabulary.begin(), model.vocabulary.end(),
                         corpus.vocabulary.begin())) {
    throw Error("the documents' vocabulary must start with the model's");
  }
  if (corpus.counts.documents() > 0 && corpus.counts.entries() == 0) {
    throw Error("these documents have none of the model's words, and none often enough to enter");
  }
}

// The rows of the few words with the largest surplus, the largest first.
std::vector<std::size_t> words_with_most(const std::vector<double>& surplus,
                                         const std::vector<std::size_t>& rows) {
  constexpr std::size_t kWordsListed = 10;
  std::vector<std::pair<double, std::size_t>> ranked;
  for (std::size_t w = 0; w < rows.size(); ++w) {
    if (surplus[w] > 0) ranked.emplace_back(-surplus[w], rows[w]);
  }
  std::ranges::sort(ranked);
  std::vector<std::size_t> words(std::min(ranked.size(), kWordsListed));
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = ranked[i].second;
  return words;
}

void renew_anchors(Model& model, const Tuning& tuning) {
  std::vector<std::size_t> anchors;
  for (const Topic& topic : model.visible()) {
    if (topic.anchor == Topic::kNoAnchor) return;
    anchors.push_back(topic.anchor);
  }
  Matrix counts = column_range(model.topics, 0, model.topic_count());
  std::vector<double> tokens(counts.rows());
  for (std::size_t w = 0; w < counts.rows(); ++w) {
    for (std::size_t j = 0; j < counts.columns(); ++j) {
      counts(w, j) *= static_cast<float>(model.totals.tokens * model.records[j].share);
      tokens[w] += counts(w, j);
    }
  }
  anchors = surviving_anchors(counts, tokens, anchors, tuning);
  for (std::size_t j = 0; j < anchors.size(); ++j) {
    model.records[j].anchor = static_cast<std::int64_t>(anchors[j]);
  }
}

void compare(const Model& before, Update& result) {
  const Model& after = result.model;
  const double added = after.totals.tokens - before.totals.tokens;
  for (std::size_t j = 0; j < after.topic_count(); ++j) {
    double kept = 0;
    for (std::size_t w = 0; w < before.word_count(); ++w) {
      kept += std::min(before.topics(w, j), after.topics(w, j));
    }
    result.moved.push_back(std::max(0.0, 1 - kept));
    const double gained = (after.totals.tokens * after.records[j].share) -
                          (before.totals.tokens * before.records[j].share);
    result.new_shares.push_back(added > 0 ? std::clamp(gained / added, 0.0, 1.0) : 0);
  }
}

// The model keeps its own rule, and counts are taken as they are.
bool merges_in_update(const Model& model, const StoredCorpus& corpus) {
  return merges_near_copies(model.text) && merges_near_copies(corpus.analyzer);
}

// Grows the topics from the counts, which are the corpus's documents or its passages. No topic of
// either model is hidden.
Update grow(const Model& old, const StoredCorpus& corpus, const StoredCounts& counts,
            const FitOptions& options, Workers& workers) {
  const std::size_t columns = counts.vocabulary_size();
  FitOptions own = options;
  own.topics = old.topic_count();
  own.themes.clear();
  own.check(columns);
  constexpr std::size_t kExtraTables = 4;  // For the old and the grown model, and the old counts.
  const Demand demand = memory_demand(own, columns, workers.size(), kExtraTables);
  const PreparedCorpus prepared =
      prepare(counts, workers, own.storage, demand, words_seen(old), merges_in_update(old, corpus));

  Update result;
  result.model = old;
  Model& grown = result.model;
  grown.inverse.reset();
  if (corpus.rare_words) grown.rare_words = *corpus.rare_words;
  if (grown.text.cleaning.boilerplate) {
    add_boilerplate(corpus.analyzer.boilerplate, grown.text.boilerplate);
  }
  std::vector<std::size_t> rows;
  for (const auto column : prepared.columns) {
    if (column < old.word_count()) {
      rows.push_back(column);
    } else {
      rows.push_back(grown.vocabulary.size());
      grown.vocabulary.push_back(corpus.vocabulary[column]);
    }
  }
  Updater updater(old, prepared, own, workers);
  const std::vector<double> surplus = updater.surplus();
  const double unknown = unknown_tokens(corpus);
  result.unexplained =
      std::reduce(surplus.begin(), surplus.end(), unknown) / (updater.tokens() + unknown);
  result.unexplained_words = words_with_most(surplus, rows);

  updater.refine(rows, grown);
  count_documents(prepared, grown.diagnostics);
  return result;
}

// For a model that learned from passages. Its prior and its numbers are for whole documents.
Update grow_from_passages(const Model& old, const StoredCorpus& corpus, const FitOptions& options,
                          Workers& workers) {
  Update result = grow(as_for_passages(old), corpus, corpus.learning_counts(), options, workers);
  Model& grown = result.model;
  const auto prior = grown.prior();
  grown.diagnostics.passage_prior_strength = std::accumulate(prior.begin(), prior.end(), 0.0);
  grown.diagnostics.passages += corpus.learning_counts().documents();

  FitOptions own = options;
  own.topics = old.topic_count();
  const PreparedCorpus whole =
      prepare(corpus.counts, workers, own.storage,
              memory_demand(own, corpus.counts.vocabulary_size(), workers.size()), {},
              merges_in_update(old, corpus));
  add_whole_documents(old, *make_runner(whole, workers), whole, grown);
  return result;
}

}  // namespace

Update update(const Model& model, const StoredCorpus& corpus, const FitOptions& options,
              Workers& workers) {
  check_can_update(model, corpus);
  Model old = model;
  old.restore_hidden();
  Update result = model.text.passages.used() ? grow_from_passages(old, corpus, options, workers)
                                             : grow(old, corpus, corpus.counts, options, workers);
  Model& grown = result.model;
  std::vector<std::int64_t> dropped;
  for (const Topic& topic : model.hidden()) dropped.push_back(topic.id);
  grown.drop(dropped);
  renew_anchors(grown, options.tuning);
  grown.measure_theorem_constants(workers);
  grown.edits = model.edits;
  grown.edits.push_back("added " + std::to_string(corpus.counts.documents()) + " documents");
  grown.text.common_words.add(corpus.analyzer.common_words);
  renew_calibration(model, corpus, grown, workers);
  compare(model, result);
  return result;
}

}  // namespace killick
