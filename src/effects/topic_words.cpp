#include "effects/topic_words.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/dense.h"
#include "kernels/sums.h"
#include "killick/unbiased.h"

namespace killick {

WordPairs::WordPairs(const Model& given_model, const Counts& given_counts,
                     std::vector<std::size_t> given_words, Workers& workers)
    : model(given_model),
      counts(given_counts),
      inverse(unbiased_inverse(model, workers).cast<double>()),
      compared(std::move(given_words)),
      places(model.word_count(), kNotCompared) {
  for (std::uint32_t place = 0; place < compared.size(); ++place) places[compared[place]] = place;
}

void WordPairs::Moments::add(const Moments& other, double factor) {
  for (std::size_t i = 0; i < of_words.rows(); ++i) {
    add_scaled(other.of_words.row(i), factor, of_words.row(i));
  }
  for (std::size_t j = 0; j < of_topics.rows(); ++j) {
    add_scaled(other.of_topics.row(j), factor, of_topics.row(j));
  }
  documents += factor * other.documents;
}

double WordPairs::pair_weight(const Observation& observation) const {
  const auto words = counts.words(observation.row);
  double tokens = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (model.knows(words[i])) tokens += counts.counts(observation.row)[i];
  }
  return tokens < 2 ? 0 : observation.weight / (tokens * (tokens - 1));
}

WordPairs::Moments WordPairs::moments(std::span<const Observation> observations,
                                      Workers& workers) const {
  const std::size_t k = inverse.columns();
  Moments sums{.of_words = Table<double>(compared.size(), k),
               .of_topics = Table<double>(k, k),
               .documents = static_cast<double>(observations.size())};
  std::vector<double> self_pairs(inverse.rows());
  std::vector<double> tokens_of_topics(k);
  for (const Observation& observation : observations) {
    workers.poll();
    const double weight = pair_weight(observation);
    const auto words = counts.words(observation.row);
    const auto times = counts.counts(observation.row);
    std::ranges::fill(tokens_of_topics, 0.0);
    for (std::size_t i = 0; i < words.size(); ++i) {
      add_scaled(inverse.row(words[i]), times[i], tokens_of_topics);
      self_pairs[words[i]] += weight * times[i] * times[i];
    }
    for (std::size_t j = 0; j < k; ++j) {
      add_scaled(tokens_of_topics, weight * tokens_of_topics[j], sums.of_topics.row(j));
    }
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (places[words[i]] == kNotCompared) continue;
      add_scaled(tokens_of_topics, weight * times[i], sums.of_words.row(places[words[i]]));
    }
  }
  const Table<double> of_self = scale_rows(inverse, self_pairs, workers);
  const Table<double> topics_of_self = inner_products(view(of_self), view(inverse), workers);
  for (std::size_t j = 0; j < k; ++j) add_scaled(topics_of_self.row(j), -1, sums.of_topics.row(j));
  for (std::size_t place = 0; place < compared.size(); ++place) {
    add_scaled(of_self.row(compared[place]), -1, sums.of_words.row(place));
  }
  return sums;
}

void WordPairs::add_influence(const Observation& observation, std::span<const double> of_word,
                              std::span<double> on_words, std::span<double> on_topics) const {
  const double weight = pair_weight(observation);
  const auto words = counts.words(observation.row);
  const auto times = counts.counts(observation.row);
  double of_document = 0;
  for (std::size_t i = 0; i < words.size(); ++i) of_document += times[i] * of_word[words[i]];
  for (std::size_t i = 0; i < words.size(); ++i) {
    const double with_others = weight * times[i] * (of_document - (times[i] * of_word[words[i]]));
    add_scaled(inverse.row(words[i]), with_others, on_topics);
    if (places[words[i]] != kNotCompared) on_words[places[words[i]]] += with_others;
  }
}

TopicWords::TopicWords(const WordPairs& pairs, WordPairs::Moments moments, std::size_t topic,
                       Workers& workers)
    : tokens(std::reduce(moments.of_topics.row(topic).begin(), moments.of_topics.row(topic).end())),
      of_word(pairs.inverse.rows()) {
  // Of a topic that the documents lack, the moments hold only noise, which grows as this root. So
  // every other topic gets that many tokens of the model's own words.
  const double lent = std::sqrt(moments.documents);
  for (std::size_t j = 0; j < moments.of_topics.rows(); ++j) {
    if (j == topic) continue;
    moments.of_topics(j, j) += lent;
    for (std::size_t place = 0; place < pairs.compared.size(); ++place) {
      moments.of_words(place, j) += lent * pairs.model.topics(pairs.compared[place], j);
    }
  }
  const Table<double> inverted = inverse(moments.of_topics, workers);
  probabilities = product(view(moments.of_words), inverted, workers);
  for (std::size_t w = 0; w < of_word.size(); ++w) {
    of_word[w] = dot(pairs.inverse.row(w), inverted.row(topic));
  }
}

}  // namespace killick
