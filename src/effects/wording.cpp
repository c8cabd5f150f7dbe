#include "killick/wording.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "effects/false_discoveries.h"
#include "effects/student.h"
#include "effects/topic_words.h"
#include "kernels/sums.h"
#include "killick/clustered_mean.h"

namespace killick {
namespace {

constexpr std::size_t kMostWords = 300;
// A word that is mostly another topic's would show that topic's wording, and much noise.
constexpr double kLeastPartOfWord = 0.2;
// With fewer tokens in the topic no ratio could be told from chance, and each test costs the
// others.
constexpr double kLeastTokensOfWord = 10;
constexpr double kLeastTokensOfTopic = 30;
// Each side gets this many tokens of a word, so that one that it lacks has a finite ratio.
constexpr double kAddedTokens = 0.5;

std::vector<std::size_t> words_to_compare(const Model& model, const Counts& counts,
                                          const Observations& observed, std::size_t topic) {
  std::vector<double> tokens(model.word_count());
  for (const ObservedCell& cell : observed.cells) {
    for (const Observation& observation : cell.observations) {
      const auto words = counts.words(observation.row);
      for (std::size_t i = 0; i < words.size(); ++i) {
        tokens[words[i]] += counts.counts(observation.row)[i];
      }
    }
  }
  const std::vector<double> shares = model.overall_shares();
  std::vector<std::size_t> chosen;
  for (std::size_t w = 0; w < tokens.size(); ++w) {
    if (!model.knows(w)) continue;
    const auto chances = model.topics.row(w);
    const double overall = std::inner_product(chances.begin(), chances.end(), shares.begin(), 0.0);
    const double part = chances[topic] * shares[topic] / overall;
    tokens[w] *= part;
    if (part >= kLeastPartOfWord && tokens[w] >= kLeastTokensOfWord) chosen.push_back(w);
  }
  std::ranges::sort(chosen, {}, [&](std::size_t w) { return std::pair(-tokens[w], w); });
  chosen.resize(std::min(chosen.size(), kMostWords));
  return chosen;
}

struct Placed {
  std::size_t cell;
  const Observation* observation;
};

std::vector<Placed> by_cluster(const Observations& observed) {
  std::vector<Placed> placed;
  for (std::size_t cell = 0; cell < observed.cells.size(); ++cell) {
    for (const Observation& observation : observed.cells[cell].observations) {
      placed.push_back({.cell = cell, .observation = &observation});
    }
  }
  std::ranges::sort(placed, {}, [](const Placed& one) {
    return std::tuple(one.observation->cluster, one.cell, one.observation);
  });
  return placed;
}

// A group, or the rest, with the sums of its clusters' influence.
class Side {
 public:
  Side(const WordPairs& pairs, WordPairs::Moments moments, std::size_t topic, Workers& workers)
      : pairs_(pairs),
        estimate_(pairs, std::move(moments), topic, workers),
        topic_(topic),
        influence_(pairs.compared.size()),
        on_topics_(pairs.inverse.columns()),
        squares_(pairs.compared.size()) {}

  void begin_cluster() {
    if (!is_in_cluster_) return;
    std::ranges::fill(influence_, 0.0);
    std::ranges::fill(on_topics_, 0.0);
    is_in_cluster_ = false;
  }

  void add(const Observation& observation) {
    pairs_.add_influence(observation, estimate_.of_word, influence_, on_topics_);
    is_in_cluster_ = true;
  }

  /// Returns the cluster's influence on each word.
  std::span<const double> end_cluster() {
    if (!is_in_cluster_) return influence_;
    for (std::size_t place = 0; place < influence_.size(); ++place) {
      influence_[place] -= dot(on_topics_, estimate_.probabilities.row(place));
      squares_[place] += influence_[place] * influence_[place];
    }
    square_leverage_ += on_topics_[topic_] * on_topics_[topic_];
    return influence_;
  }

  [[nodiscard]] double tokens() const { return estimate_.tokens; }
  /// As many of equal size would weigh the same. The clusters' leverages sum to 1.
  [[nodiscard]] double clusters() const { return 1 / square_leverage_; }
  /// Residuals are smaller than errors by this factor.
  [[nodiscard]] double shrinkage() const { return std::sqrt(1 - square_leverage_); }
  [[nodiscard]] double variance(std::size_t place) const {
    return squares_[place] / (1 - square_leverage_);
  }
  [[nodiscard]] double probability(std::size_t place) const {
    return std::max(estimate_.probabilities(place, topic_), 0.0);
  }

 private:
  const WordPairs& pairs_;
  TopicWords estimate_;
  std::size_t topic_;
  std::vector<double> influence_;
  std::vector<double> on_topics_;
  std::vector<double> squares_;
  double square_leverage_ = 0;
  bool is_in_cluster_ = false;
};

// How far the logarithm of one side's probability may lie below and above its estimate.
struct Margins {
  Margins(const Side& side, std::size_t place, double probability, double critical_value) {
    const double of_one_token = 1 / (side.tokens() * probability);
    const double relative_variance = side.variance(place) / (probability * probability);
    below = critical_value * std::sqrt(std::max(relative_variance, of_one_token));
    // Near zero the logarithm's error means little, but the probability still has a ceiling.
    const double to_ceiling = (2 * below) + (critical_value * critical_value * of_one_token);
    above = std::min(below, std::log1p(to_ceiling));
  }

  double below;
  double above;
};

WordContrast contrast_of(const Side& own, const Side& rest, std::size_t place, double covariance,
                         double freedom, double critical_value) {
  const double spread = ((own.variance(place) * own.tokens() * own.tokens()) +
                         (rest.variance(place) * rest.tokens() * rest.tokens())) /
                        (own.tokens() + rest.tokens());
  const double variance = std::max(own.variance(place) + rest.variance(place),
                                   (spread / own.tokens()) + (spread / rest.tokens())) -
                          (2 * covariance);
  const double difference = own.probability(place) - rest.probability(place);

  // The added tokens are shared as the topic is, so that they move a ratio of 1 nowhere.
  const double added = 2 * kAddedTokens / (own.tokens() + rest.tokens());
  const double first = own.probability(place) + added;
  const double second = rest.probability(place) + added;
  const Margins of_own(own, place, first, critical_value);
  const Margins of_rest(rest, place, second, critical_value);
  const double correlation =
      covariance == 0 ? 0 : covariance / std::sqrt(own.variance(place) * rest.variance(place));
  const auto together = [&](double a, double b) {
    return std::sqrt(std::max((a * a) + (b * b) - (2 * correlation * a * b), 0.0));
  };
  const double log_ratio = std::log(first / second);
  return {.log_ratio = log_ratio,
          .low = log_ratio - together(of_own.below, of_rest.above),
          .high = log_ratio + together(of_own.above, of_rest.below),
          .p = variance > 0 ? student_tails(difference / std::sqrt(variance), freedom) : 1,
          .example = std::nullopt};
}

// A document's score is its tokens of the topic but for the word, over the root of its length, so
// that neither a scrap nor a long text on many subjects wins.
void find_examples(const WordPairs& pairs, const ObservedCell& cell, std::size_t topic,
                   std::vector<WordContrast>& contrasts) {
  std::vector<double> best(contrasts.size());
  for (const Observation& observation : cell.observations) {
    const auto words = pairs.counts.words(observation.row);
    const auto times = pairs.counts.counts(observation.row);
    const auto tokens_of = [&](std::size_t i) { return times[i] * pairs.inverse(words[i], topic); };
    double tokens = 0;
    for (std::size_t i = 0; i < words.size(); ++i) tokens += tokens_of(i);
    const double root = std::sqrt(pairs.counts.length(observation.row));
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::uint32_t place = pairs.places[words[i]];
      const double score = (tokens - tokens_of(i)) / root;
      if (place == WordPairs::kNotCompared || score <= best[place]) continue;
      best[place] = score;
      contrasts[place].example = observation.row;
    }
  }
}

GroupWording compare_sides(const WordPairs& pairs, std::span<const Placed> placed, std::size_t cell,
                           Side own, Side rest, double confidence, Workers& workers) {
  GroupWording result;
  if (std::min(own.tokens(), rest.tokens()) < kLeastTokensOfTopic) return result;
  std::vector<double> products(pairs.compared.size());
  for (std::size_t i = 0; i < placed.size();) {
    workers.poll();
    own.begin_cluster();
    rest.begin_cluster();
    const std::size_t cluster = placed[i].observation->cluster;
    for (; i < placed.size() && placed[i].observation->cluster == cluster; ++i) {
      (placed[i].cell == cell ? own : rest).add(*placed[i].observation);
    }
    const auto first = own.end_cluster();
    const auto second = rest.end_cluster();
    for (std::size_t place = 0; place < products.size(); ++place) {
      products[place] += first[place] * second[place];
    }
  }
  const bool has_two_clusters = own.clusters() >= 2 && rest.clusters() >= 2;
  if (!has_two_clusters) return result;

  result.freedom = std::min(own.clusters(), rest.clusters()) - 1;
  const double critical_value = student_critical_value(1 - confidence, result.freedom);
  for (std::size_t place = 0; place < products.size(); ++place) {
    const double covariance = products[place] / (own.shrinkage() * rest.shrinkage());
    result.words.push_back(
        contrast_of(own, rest, place, covariance, result.freedom, critical_value));
    result.words.back().word = pairs.compared[place];
  }
  return result;
}

void set_q_values(std::vector<GroupWording>& groups) {
  std::vector<double> p_values;
  for (const GroupWording& group : groups) {
    for (const WordContrast& word : group.words) p_values.push_back(word.p);
  }
  const std::vector<double> adjusted = q_values(p_values);
  auto next = adjusted.begin();
  for (GroupWording& group : groups) {
    for (WordContrast& word : group.words) word.q = *next++;
  }
}

}  // namespace

std::vector<GroupWording> compare_wording(const Model& model, const Counts& counts,
                                          const Observations& observed, std::size_t topic,
                                          double confidence, Workers& workers) {
  model.check_columns(counts.vocabulary_size());
  check_topics_and_confidence(std::array{topic}, model.topic_count(), confidence);
  const std::size_t cells = observed.cells.size();
  const WordPairs pairs(model, counts, words_to_compare(model, counts, observed, topic), workers);
  std::vector<WordPairs::Moments> moments;
  WordPairs::Moments of_all = pairs.moments({}, workers);
  workers.report("comparing wording", 0);
  for (const ObservedCell& cell : observed.cells) {
    of_all.add(moments.emplace_back(pairs.moments(cell.observations, workers)), 1);
  }

  const std::vector<Placed> placed = by_cluster(observed);
  std::vector<GroupWording> groups(cells);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    workers.report("comparing wording", static_cast<double>(cell) / static_cast<double>(cells));
    WordPairs::Moments of_rest = of_all;
    of_rest.add(moments[cell], -1);
    groups[cell] = compare_sides(pairs, placed, cell, {pairs, moments[cell], topic, workers},
                                 {pairs, std::move(of_rest), topic, workers}, confidence, workers);
    if (!groups[cell].words.empty()) {
      find_examples(pairs, observed.cells[cell], topic, groups[cell].words);
    }
  }
  set_q_values(groups);
  return groups;
}

}  // namespace killick
