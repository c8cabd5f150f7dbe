#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "killick/error.h"
#include "killick/meaning.h"
#include "killick/names.h"
#include "learn/drift.h"
#include "meaning/positions.h"
#include "meaning/survey.h"

namespace killick {
namespace {

constexpr std::size_t kDocumentsAtOnce = 8192;
// An anchor is chosen like a top word, but it must be far more nearly the topic's own.
constexpr double kDistinctivenessOfAnchor = 0.8;

// No word of a text holds a line break.
std::string name_of_extra_word(std::size_t number) { return "\n" + std::to_string(number); }

StoredCorpus joint_corpus(const StoredCorpus& corpus, const Embeddings& embeddings,
                          const EmbeddedSample& sample, const Landmarks& landmarks,
                          const Storage& storage, Workers& workers) {
  const StoredCounts& stored = corpus.counts;
  StoredCorpus joint;
  joint.counts = StoredCounts(stored.vocabulary_size() + landmarks.size(), storage);
  for (std::size_t block = 0, end = 0; block < stored.blocks(); block = end) {
    const std::size_t begin = stored.first_row(block);
    while (end < stored.blocks() && stored.first_row(end) - begin < kDocumentsAtOnce) ++end;
    workers.report("placing", static_cast<double>(begin) / static_cast<double>(stored.documents()));
    const Counts words = stored.read(block, end);
    const Placed placed = find_nearest(
        landmarks, {.counts = words, .embeddings = embeddings, .begin = begin}, workers);
    const Counts both = joined(words, placed.placement.counts);
    Counts counted(both.vocabulary_size());
    for (std::size_t d = 0; d < both.documents(); ++d) {
      if (sample.is_counted[begin + d]) counted.add_document(both.words(d), both.counts(d));
    }
    joint.counts.append(counted);
  }
  joint.vocabulary = corpus.vocabulary;
  for (std::size_t w = joint.vocabulary.size(); w < stored.vocabulary_size(); ++w) {
    joint.vocabulary.push_back(std::to_string(w));
  }
  for (std::size_t l = 0; l < landmarks.size(); ++l)
    joint.vocabulary.push_back(name_of_extra_word(l));
  return joint;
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

Model by_words_alone(const StoredCorpus& corpus, const FitOptions& options, Workers& workers,
                     const std::string& reason) {
  Model model = fit(corpus, options, workers);
  model.diagnostics.warnings.push_back("the topics come from words alone, because " + reason);
  return model;
}

// Anchors and names were chosen among the extra words too.
void describe_by_words(const std::set<std::int64_t>& named, const StoredCorpus& corpus,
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
  name_by_phrases(model, corpus.phrases, unnamed, workers);
  model.measure_theorem_constants(workers);
}

}  // namespace

Model fit(const StoredCorpus& corpus, const Embeddings& embeddings, const FitOptions& options,
          Workers& workers, const std::vector<DescribedTheme>& described) {
  embeddings.check_rows(corpus.counts.documents());
  joint_options(options, described, 0).check();
  workers.report("placing", 0);
  EmbeddedSample sample = sample_of(corpus, embeddings, options.storage, workers);
  if (corpus.passages && described.empty() && sample.median_length() >= Passages::kLongDocument) {
    return by_words_alone(corpus, options, workers,
                          "most documents are too long to have one meaning; to use embeddings, "
                          "cut the documents into paragraphs with `split`");
  }
  std::optional<Landmarks> landmarks;
  {
    const Workers::Stage stage(workers, "placing", 0);
    landmarks = survey(sample, described, options, workers);
  }
  if (!landmarks) {
    const std::string reason = sample.counts.documents() == 0
                                   ? "no document has an embedding"
                                   : "documents that share words have no more alike embeddings "
                                     "than chance would give; check "
                                     "that the rows are in the documents' order, or add documents";
    if (!described.empty()) throw Error("a theme cannot be described, because " + reason);
    return by_words_alone(corpus, options, workers, reason);
  }
  sample.directions = {};
  const Model joint =
      fit(joint_corpus(corpus, embeddings, sample, *landmarks, options.storage, workers),
          joint_options(options, described, landmarks->points.columns()), workers);

  Model model = joint;
  model.landmarks = std::move(landmarks);
  set_joint_topics(joint, model);
  model.vocabulary = corpus.vocabulary;
  model.totals.document_frequencies.resize(model.word_count());
  model.options = options.saved_part();
  model.text = corpus.analyzer;
  model.text.passages = {};
  std::set<std::int64_t> named;
  for (const Topic& theme : joint.themes()) named.insert(theme.id);
  describe_by_words(named, corpus, model, workers);
  calibrate(model, corpus, workers);

  Diagnostics& found = model.diagnostics;
  found.documents = corpus.counts.documents();
  found.too_short +=
      found.documents - joint.diagnostics.documents - sample.copies - sample.near_copies;
  found.copies += sample.copies;
  found.near_copies = sample.near_copies;
  // Among the joint topics, extra words lead.
  for (const std::string& warning : drift_warnings(joint)) std::erase(found.warnings, warning);
  std::ranges::copy(drift_warnings(model), std::back_inserter(found.warnings));
  return model;
}

}  // namespace killick
