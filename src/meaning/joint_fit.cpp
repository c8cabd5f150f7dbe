#include "killick/joint_fit.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "killick/error.h"
#include "killick/names.h"
#include "learn/drift.h"
#include "meaning/placement.h"
#include "meaning/sample.h"
#include "meaning/survey.h"
#include "text/passages.h"

namespace killick {
namespace {

constexpr std::size_t kDocumentsAtOnce = 8192;
// Extra words weigh a document up, so the rest would get too few topics.
constexpr double kLeastEmbeddedShare = 0.5;
// An anchor is chosen like a top word, but it must be far more nearly the topic's own.
constexpr double kDistinctivenessOfAnchor = 0.8;

// No word of a text holds a line break.
std::string name_of_extra_word(std::size_t number) { return "\n" + std::to_string(number); }

void count_jointly(const StoredCorpus& corpus, const Embeddings& embeddings,
                   const std::vector<bool>& is_counted, const Landmarks& landmarks,
                   StoredCounts& joint, Workers& workers) {
  const StoredCounts& stored = corpus.counts;
  for (std::size_t block = 0, end = 0; block < stored.blocks(); block = end) {
    const std::size_t begin = stored.first_row(block);
    while (end < stored.blocks() && stored.first_row(end) - begin < kDocumentsAtOnce) ++end;
    workers.report("placing", static_cast<double>(begin) / static_cast<double>(stored.documents()));
    const Counts all = stored.read(block, end);
    Counts words(all.vocabulary_size());
    std::vector<std::size_t> rows;
    for (std::size_t d = 0; d < all.documents(); ++d) {
      if (!is_counted[begin + d]) continue;
      words.add_document(all.words(d), all.counts(d));
      rows.push_back(begin + d);
    }
    joint.append(joint_counts(landmarks, words, embeddings, workers, rows));
  }
}

// The description of a theme is its one seed.
FitOptions joint_options(FitOptions options, const std::vector<DescribedTheme>& described,
                         std::size_t first_description) {
  // Landmarks belong to no stock of general words, and such a topic would swallow a real one.
  options.tuning.max_topics_for_background = 0;
  for (std::size_t t = 0; t < described.size(); ++t) {
    options.themes.push_back(
        {.name = described[t].name, .words = {name_of_extra_word(first_description + t)}});
  }
  return options;
}

// Empty if they might serve.
std::string_view reason_against_embeddings(const StoredCorpus& words, const Counts& sample,
                                           double embedded_share, bool has_descriptions) {
  if (has_descriptions && sample.documents() > 0) return "";
  if (embedded_share < kLeastEmbeddedShare) {
    return "most documents have no embedding; if an encoder made them, choose one that knows "
           "their language";
  }
  if (!may_be_cut(words.analyzer) || median_length(sample) < Passages::kLongDocument) return "";
  return "most documents are too long to have one meaning; to use embeddings, cut the documents "
         "into paragraphs with `split`";
}

// Anchors and names were chosen among the extra words too.
void describe_by_words(const std::set<std::int64_t>& named, const PhraseSample& phrases,
                       Model& model, Workers& workers) {
  const auto anchors = model.top_words(1, kDistinctivenessOfAnchor);
  std::vector<std::int64_t> unnamed;
  const auto forget_name = [&](auto& record) {
    if (named.contains(record.id)) return;
    record.name.clear();
    unnamed.push_back(record.id);
  };
  for (std::size_t j = 0; j < anchors.size(); ++j) {
    model.records[j].anchor = static_cast<std::int64_t>(anchors[j].at(0));
    forget_name(model.records[j]);
  }
  for (Topic& spare : std::span(model.records).subspan(anchors.size())) spare.name = "Other";
  std::ranges::for_each(model.parents, forget_name);
  model.name_topics();
  name_by_phrases(model, phrases, unnamed, workers);
  model.measure_theorem_constants(workers);
}

}  // namespace

Counts joint_counts(const Landmarks& landmarks, const Counts& counts, const Embeddings& embeddings,
                    Workers& workers, std::span<const std::size_t> rows) {
  const EmbeddedCounts documents{.counts = counts, .embeddings = embeddings, .rows = rows};
  check_shape(landmarks, documents);
  return joined(counts, find_nearest(landmarks, documents, workers).placement.counts);
}

JointFit::JointFit(const StoredCorpus& words, const Counts& sample, const Embeddings& embeddings,
                   double embedded_share, const FitOptions& options, Workers& workers,
                   const std::vector<DescribedTheme>& described,
                   std::span<const std::size_t> rows_of_sample)
    : words_(words), asked_(options.saved_part()) {
  const EmbeddedCounts documents{
      .counts = sample, .embeddings = embeddings, .rows = rows_of_sample};
  documents.check_rows();
  joint_options(options, described, 0).check();
  std::string reason(reason_against_embeddings(words, sample, embedded_share, !described.empty()));
  if (reason.empty()) {
    const Workers::Stage stage(workers, "placing", 0);
    landmarks_ = survey(documents, described, options, workers);
    reason =
        "documents that share words have no more alike embeddings than chance would give; "
        "check that the rows are in the documents' order, or add documents";
  }
  if (!landmarks_) {
    if (!described.empty()) throw Error("a theme cannot be described, because " + reason);
    warning_ = "the topics come from words alone, because " + reason;
    return;
  }
  joint_options_ = joint_options(options, described, landmarks_->points.columns());
  // They are held here, and once more in the model.
  joint_options_.storage.reserved += 2 * sizeof(float) * landmarks_->points.rows() *
                                     (sample.vocabulary_size() + landmarks_->size());
}

StoredCorpus JointFit::words() const {
  if (!landmarks_) throw Error(warning_);
  const std::size_t real_words = words_.counts.vocabulary_size();
  StoredCorpus joint;
  joint.counts = StoredCounts(real_words + landmarks_->size(), joint_options_.storage);
  joint.vocabulary = words_.vocabulary;
  for (std::size_t w = joint.vocabulary.size(); w < real_words; ++w) {
    joint.vocabulary.push_back(std::to_string(w));
  }
  for (std::size_t l = 0; l < landmarks_->size(); ++l) {
    joint.vocabulary.push_back(name_of_extra_word(l));
  }
  return joint;
}

Model JointFit::separate(const Model& joint, const LeftOut& left_out, const PhraseSample& phrases,
                         Workers& workers) const {
  Model model = joint;
  model.landmarks = landmarks_;
  set_joint_topics(joint, model);
  model.vocabulary = words_.vocabulary;
  model.totals.document_frequencies.resize(model.word_count());
  model.options = asked_;
  model.text = words_.analyzer;
  model.text.passages = {};
  std::set<std::int64_t> named;
  for (const Topic& theme : joint.themes()) named.insert(theme.id);
  describe_by_words(named, phrases, model, workers);

  Diagnostics& found = model.diagnostics;
  found.documents += left_out.blank + left_out.copies + left_out.near_copies;
  found.too_short += left_out.blank;
  found.copies += left_out.copies;
  found.near_copies = left_out.near_copies;
  // Among the joint topics, extra words lead.
  for (const std::string& warning : drift_warnings(joint)) std::erase(found.warnings, warning);
  std::ranges::copy(drift_warnings(model), std::back_inserter(found.warnings));
  return model;
}

Model fit(const StoredCorpus& corpus, const Embeddings& embeddings, const FitOptions& options,
          Workers& workers, const std::vector<DescribedTheme>& described) {
  workers.report("placing", 0);
  EmbeddedSample sample = sample_of(corpus, embeddings, options.storage, workers);
  const double embedded_share = static_cast<double>(sample.embedded) /
                                static_cast<double>(std::max<std::size_t>(sample.counted, 1));
  const JointFit steps(corpus, std::exchange(sample.counts, Counts()), embeddings, embedded_share,
                       options, workers, described, sample.rows);
  const std::optional<Landmarks>& landmarks = steps.landmarks();
  if (!landmarks) {
    Model model = fit(corpus, options, workers);
    model.diagnostics.warnings.push_back(steps.warning());
    return model;
  }
  StoredCorpus joint = steps.words();
  count_jointly(corpus, embeddings, sample.is_counted, *landmarks, joint.counts, workers);
  FitOptions beside_corpus = steps.options();
  beside_corpus.storage.reserved += options.storage.for_one_store();
  Model model =
      steps.separate(fit(joint, beside_corpus, workers), sample.left_out, corpus.phrases, workers);
  calibrate(model, corpus, workers);
  return model;
}

}  // namespace killick
