// Growing a model, and keeping its ids through a refit.
//
// A model holds its documents' expected word-topic counts. An update keeps those as one more fold,
// which never changes, and refines the new documents on top of it. A seeded topic keeps its
// words, gains only those that go with its seeds, and keeps its size in proportion to its seeds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "killick/fit.h"

namespace killick {

struct UpdateOptions {
  /// A topic is added for each subject that is clearly new (src/learn/new_subjects.h), up to this
  /// many. In a model with parents, each gets a parent of its own.
  std::size_t most_new_topics = Model::kMaxTopics;
  /// Unless zero, the earlier documents lose half of their weight for every so many new ones.
  double half_life = 0;

  [[nodiscard]] double weight_of_earlier(std::size_t new_documents) const;
};

struct Update {
  /// With the ids and names that it had. Its new words and topics follow the old ones.
  Model model;
  std::vector<std::int64_t> new_topics;
  /// The new subjects that got no topic, because the options allowed no more.
  std::size_t subjects_left_out = 0;

  /// For each topic: the share of its probability that went to other words, and its share of the
  /// new documents.
  std::vector<double> moved;
  std::vector<double> new_shares;

  /// The share of the new tokens that the topics, as they were, did not explain. A word's are those
  /// beyond e + 2√e + 2, where e is what the new documents' proportions would have led one to
  /// expect, or all of them if it is too rare to enter.
  double unexplained = 0;
  std::vector<std::size_t> unexplained_words;  // Rows of the new model, the most tokens first.
};

/// The corpus's first columns are the model's, as `Model::update_options` makes them.
/// Of the options, the number of topics, the themes and `refine` are not used. Throws Error for a
/// model from another tool, which has no counts.
Update update(const Model& model, const StoredCorpus& corpus, const FitOptions& options,
              Workers& workers, const UpdateOptions& growth = {});

/// Gives each topic the id and name of its partner (stability.h) in the earlier model, and drops it
/// if that was dropped. A topic with no partner gets an id that the earlier model never used.
/// Returns the earlier ids that found no partner.
std::vector<std::int64_t> inherit(Model& model, const Model& earlier, Workers& workers);

}  // namespace killick
