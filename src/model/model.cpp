#include "killick/model.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <set>

#include "kernels/dense.h"
#include "killick/error.h"

namespace killick {
namespace {

constexpr float kLeastProbability = 1e-20F;

void require(bool condition, const std::string& otherwise) {
  if (!condition) throw Error(otherwise);
}

template <class Range>
bool all_within(const Range& values, double least, double most) {
  return std::ranges::all_of(values, [&](auto value) {
    return static_cast<double>(value) >= least && static_cast<double>(value) <= most;
  });
}

std::vector<double> checked_topic_sums(const Matrix& topics) {
  require(topics.rows() > 0 && topics.columns() > 0 && topics.columns() <= Model::kMaxTopics,
          "a model needs at least one word and from 1 to " + std::to_string(Model::kMaxTopics) +
              " topics");
  std::vector<double> sums(topics.columns());
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    unsigned faults = 0;  // With no branch, the loop runs on vectors.
    for (const float x : topics.row(w)) faults |= (x >= 0 ? 0U : 1U) | (x <= FLT_MAX ? 0U : 1U);
    if (faults != 0) {
      throw Error("the topics give column " + std::to_string(w) +
                  " a negative or non-finite weight");
    }
    std::ranges::transform(sums, topics.row(w), sums.begin(), std::plus{});
  }
  return sums;
}

// Word breakers leave a name that they do not know as single characters. Those tell topics apart
// well, but say little to a reader.
bool is_one_han_character(std::string_view word) {
  return word.size() == 3 && word >= "\u4e00" && word <= "\u9fff";
}

bool near_one(double sum) { return std::abs(sum - 1) < 1e-4; }

// B A x = x up to the bias, for one x whose entries all differ. An inverse that belongs to other
// topics, or to these in another order, fails this at the cost of two passes over the words.
bool inverts(const Inverse& inverse, const Matrix& topics) {
  const std::size_t k = topics.columns();
  const auto sums = checked_topic_sums(topics);
  std::vector<double> probe(k);
  std::vector<double> error(k);
  for (std::size_t j = 0; j < k; ++j) {
    error[j] = -2.0 * static_cast<double>(j + 1) / static_cast<double>(k * (k + 1));
    probe[j] = -error[j] / sums[j];
  }
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    const double chance = std::inner_product(probe.begin(), probe.end(), topics.data(w), 0.0);
    for (std::size_t j = 0; j < k; ++j) error[j] += chance * inverse.matrix(w, j);
  }
  const double allowed = inverse.bias + (1e-9 * std::ranges::max(inverse.upper));
  return all_within(error, -allowed, allowed);
}

}  // namespace

bool emitted(std::span<const float> probabilities) {
  return std::ranges::any_of(probabilities, [](float p) { return p >= kLeastProbability; });
}

void Inverse::check(const Matrix& topics) const {
  const std::size_t k = topics.columns();
  require(matrix.rows() == topics.rows() && matrix.columns() == k && witnesses.rows() == k &&
              witnesses.columns() == k && lower.size() == k && upper.size() == k &&
              inverts(*this, topics),
          "the inverse does not belong to these topics");
}

Model Model::from_topics(Matrix topics, std::vector<std::string> vocabulary,
                         std::vector<float> prior) {
  auto sums = checked_topic_sums(topics);
  const std::size_t k = sums.size();
  for (std::size_t j = 0; j < k; ++j) {
    require(sums[j] > 0, "topic " + std::to_string(j) + " has no words");
  }
  // Topics that sum to 1 already are not rounded a second time.
  std::ranges::replace_if(sums, [](double sum) { return std::abs(sum - 1) < 1e-5; }, 1.0);
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    for (std::size_t j = 0; j < k; ++j) topics(w, j) = static_cast<float>(topics(w, j) / sums[j]);
  }
  Model model;
  model.topics = std::move(topics);
  model.vocabulary = std::move(vocabulary);
  model.prior = prior.empty() ? std::vector(k, 1 / static_cast<float>(k)) : std::move(prior);
  require(model.prior.size() == k, "the prior needs one value for each topic");
  model.ids.resize(k);
  std::iota(model.ids.begin(), model.ids.end(), 0);
  model.names.resize(k);
  model.anchors.assign(k, kNoAnchor);
  // The shares and R are those of the Dirichlet prior.
  const double strength = std::accumulate(model.prior.begin(), model.prior.end(), 0.0);
  model.topic_cooccurrence = Table<double>(k, k);
  for (std::size_t i = 0; i < k; ++i) {
    model.shares.push_back(model.prior[i] / strength);
    for (std::size_t j = 0; j < k; ++j) {
      model.topic_cooccurrence(i, j) =
          model.shares[i] * (model.prior[j] + (i == j ? 1.0 : 0.0)) / (strength + 1);
    }
  }
  model.check();
  model.name_topics();
  return model;
}

std::string Model::word(std::size_t row) const {
  return vocabulary.empty() ? std::to_string(row) : vocabulary.at(row);
}

std::vector<std::vector<std::size_t>> Model::top_words(std::size_t count,
                                                       double distinctiveness) const {
  using Scored =
      std::pair<double, std::size_t>;  // The negated score, so that the best sorts first.
  std::vector<std::vector<Scored>> heaps(topic_count());
  for (std::size_t w = 0; w < word_count() && count > 0; ++w) {
    const auto row = topics.row(w);
    const double overall = std::inner_product(shares.begin(), shares.end(), row.begin(), 1e-30);
    const bool fragment =
        distinctiveness > 0 && !vocabulary.empty() && is_one_han_character(vocabulary[w]);
    const double discount = std::pow(overall, -distinctiveness) * (fragment ? 0.1 : 1);
    for (std::size_t j = 0; j < row.size(); ++j) {
      auto& heap = heaps[j];
      const Scored scored{-row[j] * discount, w};
      if (row[j] == 0 || (heap.size() == count && scored > heap.front())) continue;
      heap.push_back(scored);
      std::ranges::push_heap(heap);
      if (heap.size() <= count) continue;
      std::ranges::pop_heap(heap);
      heap.pop_back();
    }
  }
  std::vector<std::vector<std::size_t>> words(topic_count());
  for (std::size_t j = 0; j < words.size(); ++j) {
    std::ranges::sort_heap(heaps[j]);
    for (const auto& scored : heaps[j]) words[j].push_back(scored.second);
  }
  return words;
}

void Model::name_topics() {
  constexpr std::size_t kLeastWords = 3;
  constexpr std::size_t kMostWords = 6;
  names.resize(topic_count());
  std::set<std::string> taken(names.begin(), names.end());
  taken.insert(dropped.names.begin(), dropped.names.end());
  const auto top = top_words(kMostWords);
  for (std::size_t j = 0; j < names.size(); ++j) {
    std::string& name = names[j];
    if (!name.empty()) continue;
    for (std::size_t i = 0; i < top[j].size() && (i < kLeastWords || taken.contains(name)); ++i) {
      name += (i == 0 ? "" : " ") + word(top[j][i]);
    }
    while (!taken.insert(name).second) name += " #" + std::to_string(ids[j]);
  }
}

VocabularyOptions Model::update_options() const {
  VocabularyOptions options{.phrases = text.phrases,
                            .stemmer_name = text.stemmer,
                            .earlier_words = vocabulary,
                            .earlier_documents = diagnostics.documents,
                            .earlier_rare_words = rare_words};
  // A model of counts has no rules for text.
  if (!text.language.empty()) options.earlier_settings = text;
  return options;
}

void Model::measure_theorem_constants() {
  if (std::ranges::count(anchors, kNoAnchor) > 0) return;
  constexpr double kLargestRatio = 1e15;  // JSON has no infinity.
  const auto ratio = [](double most, double least) {
    return most / std::max(least, most / kLargestRatio);
  };
  diagnostics.least_anchor_probability = 1;
  for (std::size_t j = 0; j < topic_count(); ++j) {
    diagnostics.least_anchor_probability =
        std::min<double>(diagnostics.least_anchor_probability, topics(anchors[j], j));
  }
  auto singular = symmetric_eigen(topic_cooccurrence).values;
  for (double& value : singular) value = std::abs(value);
  diagnostics.cooccurrence_condition =
      ratio(std::ranges::max(singular), std::ranges::min(singular));
  diagnostics.imbalance = ratio(std::ranges::max(shares), std::ranges::min(shares));
}

void Model::check() const {
  const std::size_t k = topic_count();
  require(std::ranges::all_of(checked_topic_sums(topics), near_one), "a topic does not sum to 1");
  require(vocabulary.empty() || vocabulary.size() == word_count(),
          "the vocabulary has " + std::to_string(vocabulary.size()) + " words, but there are " +
              std::to_string(word_count()) + " columns");
  require(ids.size() == k && names.size() == k && anchors.size() == k && prior.size() == k &&
              shares.size() == k && topic_cooccurrence.rows() == k &&
              topic_cooccurrence.columns() == k,
          "the parts of the model disagree on the number of topics");
  require(all_within(prior, kLeastPrior, kLargestPrior),
          "each value of the prior must be between 1e-6 and 1e6");
  require(all_within(shares, 0, 1) && near_one(std::accumulate(shares.begin(), shares.end(), 0.0)),
          "the topics' shares do not sum to 1");
  require(all_within(anchors, kNoAnchor, static_cast<double>(word_count() - 1)),
          "an anchor is outside the vocabulary");
  require(std::set(ids.begin(), ids.end()).size() == k, "two topics have one id");
  require(totals.document_frequencies.empty() || totals.document_frequencies.size() == word_count(),
          "the document frequencies do not match the vocabulary");
  if (variational_topics.rows() > 0) {
    require(checked_topic_sums(variational_topics).size() == k &&
                variational_topics.rows() == word_count(),
            "the variational topics do not have the shape of the topics");
  }
  require(rare_words.hashes.size() == rare_words.documents.size() &&
              std::ranges::is_sorted(rare_words.hashes),
          "the rare words are malformed");
  if (inverse) inverse->check(topics);
  for (const auto& [id, rows] : seeds) {
    require(all_within(rows, 0, static_cast<double>(word_count() - 1)),
            "a seed word is outside the vocabulary");
  }
  const std::size_t gone = dropped.ids.size();
  const auto fits = [&](const Matrix& columns, bool present) {
    return present ? columns.rows() == word_count() && columns.columns() == gone
                   : columns.rows() == 0;
  };
  require(fits(dropped.topics, gone > 0) &&
              fits(dropped.variational_topics, gone > 0 && variational_topics.rows() > 0) &&
              dropped.names.size() == gone && dropped.prior.size() == gone &&
              dropped.shares.size() == gone,
          "the dropped topics do not fit the model");
  if (gone > 0) with_dropped().check();
}

void Model::check_columns(std::size_t columns) const {
  require(columns == word_count(), "the counts have " + std::to_string(columns) +
                                       " columns, but the model has " +
                                       std::to_string(word_count()) + " words");
}

}  // namespace killick
