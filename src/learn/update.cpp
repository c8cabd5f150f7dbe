#include "killick/update.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "kernels/dense.h"
#include "killick/error.h"
#include "killick/names.h"
#include "killick/near_copies.h"
#include "killick/runners.h"
#include "learn/calibration.h"
#include "learn/earlier_model.h"
#include "learn/memory_demand.h"
#include "learn/new_subjects.h"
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

  // What the old topics make of the new documents.
  WordHistory history() {
    ExpectationRequest request{.topics = topics_for_any_word(old_, columns_),
                               .prior = old_.prior(),
                               .units = expectation_units(totals_.all().tokens)};
    ExpectationResult result;
    corpus_.run(request, result);
    WordHistory history{.earlier = earlier_tokens(old_, columns_),
                        .expected = std::vector<double>(columns_.size()),
                        .topics = {}};
    for (std::size_t j = 0; j < k_; ++j) {
      const double now = result.topic_tokens[j].value();
      history.usual_ratio +=
          now / tokens() * now / ((old_.totals.tokens * old_.records[j].share) + 1);
    }
    for (std::size_t w = 0; w < columns_.size(); ++w) {
      for (std::size_t j = 0; j < k_; ++j) {
        history.expected[w] += result.topic_tokens[j].value() * request.topics(w, j);
      }
    }
    history.topics = std::move(request.topics);
    return history;
  }

  // Each word's tokens that the old topics do not explain.
  [[nodiscard]] std::vector<double> surplus(const WordHistory& history) const {
    std::vector<double> surplus = totals_.all().tokens;
    for (std::size_t w = 0; w < surplus.size(); ++w) {
      const double expected = history.expected[w];
      const double chance = tuning_.surplus_standard_errors * std::sqrt(expected);
      surplus[w] = std::max(0.0, surplus[w] - expected - chance - tuning_.surplus_burst_tokens);
    }
    return surplus;
  }

  NewSubjects new_subjects(const WordHistory& history, std::size_t most) {
    return find_new_subjects(corpus_, totals_.all(), history, most, tuning_, workers_);
  }

  // Sets all that refinement changes, for a model whose row of word w is rows[w].
  // The old documents keep the `weight`.
  void refine(const std::vector<std::size_t>& rows, const NewSubjects& subjects, double weight,
              Model& model) {
    Start start = start_from_model(old_, columns_, totals_.all(), weight, tuning_);
    add_subjects(subjects, rows, start, model);
    const std::size_t k = model.records.size();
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
    const auto of_documents = static_cast<float>(
        totals_.all().documents / (totals.documents - ((1 - weight) * old_.totals.documents)));
    for (std::size_t i = 0; i < k; ++i) {
      Topic& topic = model.records[i];
      topic.share = topic_tokens[i] / totals.tokens;
      topic.prior = std::lerp(topic.prior, refinement.prior()[i], of_documents);
      for (std::size_t j = 0; j < k; ++j) {
        double& chance = model.topic_cooccurrence(i, j);
        chance = std::lerp(chance, joint(i, j), std::min(of_tokens, 1.0));
      }
    }
    model.topics = Matrix(std::max(old_.word_count(), rows.back() + 1), k);
    totals.document_frequencies.resize(model.word_count());
    for (std::size_t w = 0; w < rows.size(); ++w) {
      std::ranges::copy(topics.row(w), model.topics.data(rows[w]));
      totals.document_frequencies[rows[w]] += totals_.all().document_frequencies[w];
    }
  }

  [[nodiscard]] double tokens() const { return totals_.all().all_tokens(); }

 private:
  // Gives the start and the model a topic for each subject, which has no earlier tokens.
  void add_subjects(const NewSubjects& subjects, const std::vector<std::size_t>& rows, Start& start,
                    Model& model) const {
    if (subjects.leaders.empty() || !start.earlier) return;
    const std::size_t k = k_ + subjects.leaders.size();
    EarlierDocuments& earlier = *start.earlier;
    const double strength = std::reduce(earlier.prior.begin(), earlier.prior.end(), 0.0);
    const auto sizes =
        column_sums(scale_rows(subjects.memberships, totals_.all().tokens, workers_));
    for (std::size_t s = 0; s < sizes.size(); ++s) {
      earlier.prior.push_back(
          static_cast<float>(std::max(strength * sizes[s] / tokens(), tuning_.min_prior)));
      model.records.push_back({.id = model.unused_id(),
                               .anchor = static_cast<std::int64_t>(rows[subjects.leaders[s]]),
                               .prior = Model::kLeastPrior});
    }
    for (std::size_t w = 0; w < rows.size(); ++w) {
      const auto claims = subjects.memberships.row(w);
      const float left = 1 - std::reduce(claims.begin(), claims.end());
      for (float& membership : start.memberships.row(w)) membership *= left;
    }
    start.memberships = side_by_side(start.memberships, subjects.memberships);
    earlier.counts = side_by_side(earlier.counts, Matrix(rows.size(), sizes.size()));
    if (model.landmarks) {
      Matrix even(model.landmark_topics.rows(), sizes.size());
      for (std::size_t l = 0; l < even.rows(); ++l) {
        std::ranges::fill(even.row(l), 1 / static_cast<float>(even.rows()));
      }
      model.landmark_topics = side_by_side(model.landmark_topics, even);
    }
    start.seeds.resize(k);
    start.largest_shares.resize(k, 1);
    Table<double> joint(k, k);
    for (std::size_t j = 0; j < k_; ++j)
      std::ranges::copy(model.topic_cooccurrence.row(j), joint.data(j));
    model.topic_cooccurrence = std::move(joint);
    model.diagnostics.anchor_separations.clear();
  }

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

void compare(const Model& before, double weight, Update& result) {
  const Model& after = result.model;
  const double earlier = weight * before.totals.tokens;
  const double added = after.totals.tokens - earlier;
  for (std::size_t j = 0; j < after.topic_count(); ++j) {
    const bool is_new = j >= before.topic_count();
    double kept = 0;
    for (std::size_t w = 0; w < before.word_count() && !is_new; ++w) {
      kept += std::min(before.topics(w, j), after.topics(w, j));
    }
    result.moved.push_back(std::max(0.0, 1 - kept));
    const double gained = (after.totals.tokens * after.records[j].share) -
                          (is_new ? 0 : earlier * before.records[j].share);
    result.new_shares.push_back(added > 0 ? std::clamp(gained / added, 0.0, 1.0) : 0);
  }
}

void name_new_topics(const PhraseSample& phrases, Update& result, Workers& workers) {
  Model& grown = result.model;
  std::vector<std::int64_t> unnamed = result.new_topics;
  for (const std::int64_t id : result.new_topics) {
    if (grown.parents.empty()) break;
    unnamed.push_back(grown.unused_id());
    grown.parents.push_back({.id = unnamed.back()});
    grown.records[grown.position_of(id)].parent = unnamed.back();
  }
  name_by_phrases(grown, phrases, unnamed, workers);
  grown.name_topics();
}

// The model keeps its own rule, and counts are taken as they are.
bool merges_in_update(const Model& model, const StoredCorpus& corpus) {
  return merges_near_copies(model.text) && merges_near_copies(corpus.analyzer);
}

// Grows the topics from the counts, which are the corpus's documents or its passages. No topic of
// either model is hidden.
Update grow(const Model& old, const StoredCorpus& corpus, const StoredCounts& counts,
            const FitOptions& options, const UpdateOptions& growth, Workers& workers) {
  const std::size_t columns = counts.vocabulary_size();
  FitOptions own = options;
  own.topics = old.topic_count();
  own.parents = 0;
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
  WordHistory history = updater.history();
  const std::vector<double> surplus = updater.surplus(history);
  const double unknown = unknown_tokens(corpus);
  result.unexplained =
      std::reduce(surplus.begin(), surplus.end(), unknown) / (updater.tokens() + unknown);
  result.unexplained_words = words_with_most(surplus, rows);

  const std::size_t room = std::min(growth.most_new_topics, Model::kMaxTopics - old.records.size());
  const NewSubjects subjects = updater.new_subjects(history, room);
  history = {};  // Refinement needs the memory.
  result.subjects_left_out = subjects.left_out;
  updater.refine(rows, subjects, growth.weight_of_earlier(corpus.counts.documents()), grown);
  for (const Topic& topic : grown.visible().subspan(old.records.size())) {
    result.new_topics.push_back(topic.id);
  }
  count_documents(prepared, grown.diagnostics);
  return result;
}

// For a model that learned from passages. Its prior and its numbers are for whole documents.
Update grow_from_passages(const Model& old, const StoredCorpus& corpus, const FitOptions& options,
                          const UpdateOptions& growth, Workers& workers) {
  Update result =
      grow(as_for_passages(old), corpus, corpus.learning_counts(), options, growth, workers);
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

double UpdateOptions::weight_of_earlier(std::size_t new_documents) const {
  constexpr double kLeastWeight = 1e-6;  // Far below this, the old topics would be no start at all.
  if (half_life == 0) return 1;
  return std::max(std::exp2(-static_cast<double>(new_documents) / half_life), kLeastWeight);
}

Update update(const Model& model, const StoredCorpus& corpus, const FitOptions& options,
              Workers& workers, const UpdateOptions& growth) {
  const bool is_sound = growth.half_life >= 0 && std::isfinite(growth.half_life);
  if (!is_sound) throw invalid_option("half_life", "a positive number of documents");
  check_can_update(model, corpus);
  Model old = model;
  old.restore_hidden();
  Update result = model.text.passages.used()
                      ? grow_from_passages(old, corpus, options, growth, workers)
                      : grow(old, corpus, corpus.counts, options, growth, workers);
  Model& grown = result.model;
  std::vector<std::int64_t> dropped;
  for (const Topic& topic : model.hidden()) dropped.push_back(topic.id);
  grown.drop(dropped);
  renew_anchors(grown, options.tuning);
  grown.measure_theorem_constants(workers);
  grown.edits = model.edits;
  grown.edits.push_back("added " + std::to_string(corpus.counts.documents()) + " documents");
  name_new_topics(corpus.phrases, result, workers);
  grown.text.common_words.add(corpus.analyzer.common_words);
  renew_calibration(model, corpus, grown, workers);
  compare(model, growth.weight_of_earlier(corpus.counts.documents()), result);
  return result;
}

}  // namespace killick
