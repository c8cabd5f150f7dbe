#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "killick/analyzer.h"
#include "killick/calibration.h"
#include "killick/inverse.h"
#include "killick/landmarks.h"
#include "killick/options.h"
#include "killick/plan.h"
#include "killick/table.h"
#include "killick/text.h"
#include "killick/topic.h"
#include "killick/workers.h"

namespace killick {

/// What a fit found out about itself. docs/method.md explains each figure.
struct Diagnostics {
  std::uint64_t documents = 0;    // All that were given.
  std::uint64_t copies = 0;       // Of those, repeats that learning counted once.
  std::uint64_t too_short = 0;    // And those of under two words, which show no co-occurrence.
  std::uint64_t near_copies = 0;  // And those left out as nearly the same as another.

  /// If long documents were cut (passages.h): the passages and short documents that learning saw,
  /// and the sum of their prior, from which an update starts. Otherwise zero.
  std::uint64_t passages = 0;
  double passage_prior_strength = 0;

  std::vector<double> eigenvalues;
  double next_eigenvalue = 0;
  std::vector<double> anchor_separations;
  /// Nothing for a model from another tool or of format 3.
  std::optional<Plan> plan;
  /// Why the number of topics was chosen (choose.h), or empty if it was given.
  std::string choice;

  /// The constants of the 2012 theorem.
  double least_anchor_probability = 0;
  double cooccurrence_condition = 0;
  double imbalance = 0;

  bool refined = false;  // False when refinement was not asked for, or lost to the anchor topics.
  int passes = 0;        // The epochs of refinement.
  bool converged = true;

  /// The check for noise: a trial fit's score on documents that it never saw, and that of word
  /// frequencies. Zero where not measured.
  double held_out_perplexity = 0;
  double unigram_perplexity = 0;

  std::vector<std::string> warnings;
};

/// What the training documents held, or their passages. Word w was given to topic j
/// topics(w, j) · (tokens · (its share) + smoothing · (words seen)) − smoothing times.
struct Totals {
  double documents = 0;
  double tokens = 0;
  double smoothing = 0;
  std::vector<double> document_frequencies;
};

/// Whether a word's probabilities hold one that counts as more than zero.
bool emitted(std::span<const float> probabilities);

struct Model : TopicRecords {
  static constexpr std::size_t kMaxTopics = 5000;
  static constexpr int kFormatVersion = 4;
  /// Chosen so that top words leave out what every topic shares without turning to rare words.
  static constexpr double kDistinctiveness = 0.4;
  static constexpr std::string_view kUnassigned = "Unassigned";
  /// Within these, the document solver's quotients stay inside single precision.
  static constexpr float kLeastPrior = 1e-6F;
  static constexpr float kLargestPrior = 1e6F;

  /// A row for each word and a column for each of the records, hidden ones included. Each column
  /// sums to 1. A word that training never saw has a row of zeros.
  Matrix topics;
  /// For topics from variational Bayes, the exp E[log β] that its inference uses; otherwise empty.
  Matrix variational_topics;
  /// For a model that was fitted with embeddings (meaning.h): how they become extra words, and a
  /// row for each of those, with the columns of `topics`. Otherwise empty.
  std::optional<Landmarks> landmarks;
  Matrix landmark_topics;
  /// The word of each row, or empty if the words are unnamed.
  std::vector<std::string> vocabulary;

  /// R: the chance that two tokens of one document come from the visible topics i and j.
  Table<double> topic_cooccurrence;

  /// In the order of their ids, or empty for a flat model. Each has a child.
  std::vector<Parent> parents;

  /// For each id that a merge did away with, the id that stands for it.
  std::map<std::int64_t, std::int64_t> merged_into;
  /// Of those that were given out and are gone, as by a split or from an earlier model.
  std::int64_t largest_id = 0;

  /// Those of the fit, before any edit, without the themes, storage and checkpoints.
  FitOptions options;
  /// Whether the fit added the first hidden topic itself, for the subjects that its themes left
  /// out.
  bool has_spare_topic = false;

  /// How text becomes this model's words.
  Analyzer text;
  /// What updates have seen of words that have not entered yet.
  RareWords rare_words;
  /// For people to read: what was done to the model since its fit.
  std::vector<std::string> edits;

  /// Without one, no document is off-topic. Models of counts, of other tools, of format 3 and of
  /// text that was not cleaned have none.
  std::optional<Calibration> calibration;

  Totals totals;
  Diagnostics diagnostics;

  /// An inverse of the visible topics, kept to spare `tli` and the bounds the work of finding one.
  std::optional<Inverse> inverse;

  /// Wraps topics from elsewhere, a row for each word, and scales each to sum to 1. Without a
  /// prior, α is 1/k for each topic.
  static Model from_topics(Matrix topics, std::vector<std::string> vocabulary = {},
                           std::vector<float> prior = {});

  [[nodiscard]] std::span<const Topic> visible() const;
  [[nodiscard]] std::span<const Topic> hidden() const {
    return std::span(records).subspan(topic_count());
  }
  /// The number of visible topics.
  [[nodiscard]] std::size_t topic_count() const { return visible().size(); }
  [[nodiscard]] std::size_t word_count() const { return topics.rows(); }

  /// α for each column of `topics`.
  [[nodiscard]] std::vector<float> prior() const;
  /// For each column of `topics`, its share of all the training tokens. They sum to 1.
  [[nodiscard]] std::vector<double> overall_shares() const;
  /// The seeded topics, hidden ones too, in the order of their ids.
  [[nodiscard]] std::vector<Topic> themes() const;

  [[nodiscard]] bool is_parent(std::int64_t id) const;
  /// The ids of a parent's topics.
  [[nodiscard]] std::vector<std::int64_t> children_of(std::int64_t id) const;
  /// From here on, no topic or parent has ever had an id.
  [[nodiscard]] std::int64_t unused_id() const;

  /// Whether some topic can emit the word. Inference ignores the others.
  [[nodiscard]] bool knows(std::size_t row) const { return emitted(topics.row(row)); }

  /// The word's spelling, or its number if words are unnamed.
  [[nodiscard]] std::string word(std::size_t row) const;

  /// For each visible topic, the words that are both frequent in it and distinctive of it: the
  /// largest P(word | topic) / P(word)^distinctiveness. At zero they are the most probable words.
  [[nodiscard]] std::vector<std::vector<std::size_t>> top_words(
      std::size_t count, double distinctiveness = kDistinctiveness) const;

  /// Names each topic and parent that has no name by its three most distinctive words, or by as
  /// many more as make the name its own. The parent of one topic takes that topic's name.
  void name_topics();

  /// Where a visible topic is among the columns. Throws Error, saying what became of it, if
  /// nowhere.
  [[nodiscard]] std::size_t position_of(std::int64_t id) const;

  /// Edits leave every other topic's id and name as they were. One that throws changes nothing.
  /// These three take parents too. A parent goes when its last topic is merged away or dropped.
  void rename(std::int64_t id, const std::string& name);
  /// The first topic becomes the mixture of all, by their shares.
  void merge(const std::vector<std::int64_t>& topic_ids);
  /// Hides the topics.
  void drop(const std::vector<std::int64_t>& topic_ids);
  /// Gives a topic another parent. Its own must keep a child.
  void move(std::int64_t id, std::int64_t parent);
  /// Shares a topic's words among new topics, as the topics of `parts` share them (split.h).
  std::vector<std::int64_t> divide(std::int64_t id, const Model& parts);
  /// Undoes every drop, so that the topics can be learned further. They stay last, and have lost
  /// their anchors and what they occurred with.
  void restore_hidden();

  /// Gives each topic a new id and name, and puts them in the order of their ids. Those with an
  /// empty name are named by their words. No topic may be hidden.
  void renumber(const std::vector<std::int64_t>& new_ids, std::vector<std::string> new_names);

  /// For TextCounter::store, to count the documents of an update by the model's own rules.
  [[nodiscard]] EarlierWords update_options() const;

  /// Sets those figures of the diagnostics from the topics, if they have anchors.
  void measure_theorem_constants(Workers& workers);

  /// Throws Error unless the parts fit together and every number is in range.
  void check() const;

  /// Throws Error unless counts with this many columns suit the model.
  void check_columns(std::size_t columns) const;

  /// The file that docs/reference/formats.md describes. Reading throws Error for one that is
  /// damaged, newer or not a model. Saving replaces the file whole or leaves it untouched.
  [[nodiscard]] std::string to_bytes() const;
  static Model from_bytes(std::string_view bytes);
  void save(const std::filesystem::path& path) const;
  static Model load(const std::filesystem::path& path);
};

}  // namespace killick
