// One topic's word probabilities in some documents, by the estimator of killick/wording.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "killick/counts.h"
#include "killick/model.h"
#include "killick/observations.h"

namespace killick {

/// Reads documents as pairs of different words. Any number of threads may use it at once.
class WordPairs {
 public:
  static constexpr std::uint32_t kNotCompared = UINT32_MAX;

  /// The model and the counts must outlive it.
  WordPairs(const Model& given_model, const Counts& given_counts,
            std::vector<std::size_t> given_words, Workers& workers);

  /// Sums over some documents, each weighted so that its pairs add up to its tokens.
  struct Moments {
    Table<double> of_words;   // QBᵀ, for the compared words.
    Table<double> of_topics;  // BQBᵀ
    double documents = 0;

    void add(const Moments& other, double factor);
  };
  [[nodiscard]] Moments moments(std::span<const Observation> observations, Workers& workers) const;

  /// A document's part of QBᵀv and of BQBᵀv, added to those of its cluster. `of_word` is Bᵀv.
  void add_influence(const Observation& observation, std::span<const double> of_word,
                     std::span<double> on_words, std::span<double> on_topics) const;

  const Model& model;
  const Counts& counts;
  Table<double> inverse;              // Bᵀ
  std::vector<std::size_t> compared;  // Rows of the model.
  std::vector<std::uint32_t> places;  // For each row, its place among those.

 private:
  [[nodiscard]] double pair_weight(const Observation& observation) const;
};

/// The estimate from one side of a comparison.
struct TopicWords {
  TopicWords(const WordPairs& pairs, WordPairs::Moments moments, std::size_t topic,
             Workers& workers);

  double tokens = 0;            // Of the topic.
  Table<double> probabilities;  // Â, for the compared words and every topic.
  std::vector<double> of_word;  // Bᵀv
};

}  // namespace killick
