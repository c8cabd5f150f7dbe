// The score by which a document is off-topic. killick/calibration.h states it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "killick/counts.h"
#include "killick/model.h"

namespace killick {

struct Familiarity {
  double score = 0;
  double known = 0;  // In tokens, like the next.
  double unknown = 0;

  [[nodiscard]] double tokens() const { return known + unknown; }
};

/// For one thread. The model must have document frequencies, and outlive this.
class FamiliarityScorer {
 public:
  explicit FamiliarityScorer(const Model& model);

  Familiarity of_new(const Counts& counts, std::size_t row, double unknown_tokens);

  /// Of a training document, as if the model had not seen it. A word is then unknown unless
  /// `min_documents` others hold it.
  Familiarity left_out(const Counts& counts, std::size_t row, double unknown_tokens,
                       double min_documents);

 private:
  // `most_own` is the most that the document added to a word's document frequency.
  Familiarity measure(const Counts& counts, std::size_t row, double unknown_tokens, double most_own,
                      double min_documents);
  void set_lifts(std::size_t word);
  void estimate_proportions(std::span<const std::uint32_t> words);
  void take_own_part_from_lifts(double part);
  double rescale_likelihoods();

  const Model& model_;
  // Each has an entry for each topic.
  std::vector<double> shares_;
  std::vector<double> lifts_;  // P(w | j) / P(w), for the word in hand.
  std::vector<double> proportions_;
  std::vector<double> likelihoods_;
};

}  // namespace killick
