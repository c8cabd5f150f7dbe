#include "killick/model.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>
#include <utility>

#include "kernels/dense.h"
#include "killick/error.h"
#include "model/columns.h"

namespace killick {
namespace {

// A product with anything smaller could leave single precision, so it counts as zero.
constexpr float kLeastProbability = 1e-20F;
// How far from 1 a sum of single-precision probabilities may be and still pass the checks.
constexpr double kSumTolerance = 1e-4;
// Imported topics whose sums are this near to 1 are not rounded a second time.
constexpr double kAlreadyNormalised = 1e-5;
// What rounding may add to an inverse's bias, relative to its largest entry.
constexpr double kInverseRounding = 1e-9;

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
    for (const float x : topics.row(w))
      faults |= (x >= 0 ? 0U : 1U) | (x <= std::numeric_limits<float>::max() ? 0U : 1U);
    if (faults != 0) {
      throw Error("the topics give column " + std::to_string(w) +
                  " a negative or non-finite weight");
    }
    std::ranges::transform(sums, topics.row(w), sums.begin(), std::plus{});
  }
  return sums;
}

// Word breakers leave a name that they do not know as single characters. Those tell topics apart
// well, but say little to a reader, so they count for less among the top words.
constexpr double kFragmentWeight = 0.1;
bool is_one_han_character(std::string_view word) {
  return word.size() == 3 && word >= "\u4e00" && word <= "\u9fff";
}

bool near_one(double sum) { return std::abs(sum - 1) < kSumTolerance; }

std::vector<double> shares_of(std::span<const Topic> records) {
  std::vector<double> shares(records.size());
  std::ranges::transform(records, shares.begin(), &Topic::share);
  return shares;
}

void check_record(const Topic& topic, std::size_t word_count) {
  require(topic.prior >= Model::kLeastPrior && topic.prior <= Model::kLargestPrior,
          "each value of the prior must be between 1e-6 and 1e6");
  require(std::isfinite(topic.share) && topic.share >= 0, "the topics' shares do not sum to 1");
  require(topic.anchor >= Topic::kNoAnchor && std::cmp_less(topic.anchor, word_count),
          "an anchor is outside the vocabulary");
  for (const std::size_t row : topic.seeds) {
    require(row < word_count, "a seed word is outside the vocabulary");
  }
}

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
  const double allowed = inverse.bias + (kInverseRounding * std::ranges::max(inverse.upper));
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
  std::ranges::replace_if(
      sums, [](double sum) { return std::abs(sum - 1) < kAlreadyNormalised; }, 1.0);
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    for (std::size_t j = 0; j < k; ++j) topics(w, j) = static_cast<float>(topics(w, j) / sums[j]);
  }
  Model model;
  model.topics = std::move(topics);
  model.vocabulary = std::move(vocabulary);
  model.options.topics = k;
  if (prior.empty()) prior.assign(k, 1 / static_cast<float>(k));
  require(prior.size() == k, "the prior needs one value for each topic");
  // The shares and R are those of the Dirichlet prior.
  const double strength = std::accumulate(prior.begin(), prior.end(), 0.0);
  model.topic_cooccurrence = Table<double>(k, k);
  for (std::size_t i = 0; i < k; ++i) {
    const double share = prior[i] / strength;
    model.records.push_back(
        {.id = static_cast<std::int64_t>(i), .prior = prior[i], .share = share});
    for (std::size_t j = 0; j < k; ++j) {
      model.topic_cooccurrence(i, j) = share * (prior[j] + (i == j ? 1.0 : 0.0)) / (strength + 1);
    }
  }
  model.check();
  model.name_topics();
  return model;
}

std::span<const Topic> Model::visible() const {
  const auto is_visible = [](const Topic& topic) { return !topic.hidden; };
  return {records.begin(), std::ranges::partition_point(records, is_visible)};
}

std::vector<float> Model::prior() const {
  std::vector<float> values(records.size());
  std::ranges::transform(records, values.begin(), &Topic::prior);
  return values;
}

std::vector<double> Model::overall_shares() const {
  std::vector<double> shares = shares_of(records);
  if (hidden().empty()) return shares;
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= sum;
  return shares;
}

std::vector<Topic> Model::themes() const {
  std::vector<Topic> seeded;
  for (const Topic& topic : records) {
    if (!topic.seeds.empty()) seeded.push_back(topic);
  }
  std::ranges::sort(seeded, {}, &Topic::id);
  return seeded;
}

std::string Model::word(std::size_t row) const {
  return vocabulary.empty() ? std::to_string(row) : vocabulary.at(row);
}

std::vector<std::vector<std::size_t>> Model::top_words(std::size_t count,
                                                       double distinctiveness) const {
  constexpr double kLeastOverall = 1e-30;  // Keeps the power finite for a word of no topic.
  // The score is negated, so that the best sorts first.
  using Scored = std::pair<double, std::size_t>;
  const std::vector<double> shares = shares_of(visible());
  std::vector<std::vector<Scored>> heaps(shares.size());
  for (std::size_t w = 0; w < word_count() && count > 0; ++w) {
    const auto row = topics.row(w).first(shares.size());
    const double overall =
        std::inner_product(shares.begin(), shares.end(), row.begin(), kLeastOverall);
    const bool fragment =
        distinctiveness > 0 && !vocabulary.empty() && is_one_han_character(vocabulary[w]);
    const double discount = std::pow(overall, -distinctiveness) * (fragment ? kFragmentWeight : 1);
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

bool Model::is_parent(std::int64_t id) const {
  return std::ranges::find(parents, id, &Parent::id) != parents.end();
}

std::vector<std::int64_t> Model::children_of(std::int64_t id) const {
  std::vector<std::int64_t> children;
  for (const Topic& topic : visible()) {
    if (topic.parent == id) children.push_back(topic.id);
  }
  return children;
}

std::int64_t Model::unused_id() const {
  std::int64_t largest = largest_id;
  for (const Topic& topic : records) largest = std::max(largest, topic.id);
  for (const Parent& parent : parents) largest = std::max(largest, parent.id);
  for (const auto& [gone, into] : merged_into) largest = std::max(largest, gone);
  return largest + 1;
}

EarlierWords Model::update_options() const {
  return {vocabulary, text, diagnostics.documents, rare_words};
}

void Model::measure_theorem_constants(Workers& workers) {
  if (std::ranges::count(visible(), Topic::kNoAnchor, &Topic::anchor) > 0) return;
  constexpr double kLargestRatio = 1e15;  // JSON has no infinity.
  const auto ratio = [](double most, double least) {
    return most / std::max(least, most / kLargestRatio);
  };
  diagnostics.least_anchor_probability = 1;
  for (std::size_t j = 0; j < topic_count(); ++j) {
    diagnostics.least_anchor_probability =
        std::min<double>(diagnostics.least_anchor_probability, topics(records[j].anchor, j));
  }
  diagnostics.cooccurrence_condition =
      std::min(condition_number(topic_cooccurrence, workers), kLargestRatio);
  const std::vector<double> shares = shares_of(visible());
  diagnostics.imbalance = ratio(std::ranges::max(shares), std::ranges::min(shares));
}

void Model::check() const {
  require(std::ranges::is_sorted(records, {}, &Topic::hidden), "a hidden topic is out of place");
  const std::size_t k = topic_count();
  require(std::ranges::all_of(checked_topic_sums(topics), near_one), "a topic does not sum to 1");
  require(vocabulary.empty() || vocabulary.size() == word_count(),
          "the vocabulary has " + std::to_string(vocabulary.size()) + " words, but there are " +
              std::to_string(word_count()) + " columns");
  require(records.size() == topics.columns() && topic_cooccurrence.rows() == k &&
              topic_cooccurrence.columns() == k,
          "the parts of the model disagree on the number of topics");
  std::set<std::int64_t> taken;
  for (const Topic& topic : records) {
    check_record(topic, word_count());
    require(taken.insert(topic.id).second, "two topics have one id");
  }
  for (const Parent& parent : parents) {
    require(taken.insert(parent.id).second, "a parent has the id of a topic or of another parent");
    require(!children_of(parent.id).empty(), "a parent has no topic");
  }
  for (const Topic& topic : visible()) {
    require(parents.empty() ? topic.parent == Topic::kNoParent : is_parent(topic.parent),
            "a topic's parent is missing");
  }
  const std::vector<double> shares = shares_of(visible());
  require(near_one(std::accumulate(shares.begin(), shares.end(), 0.0)),
          "the topics' shares do not sum to 1");
  require(totals.document_frequencies.empty() || totals.document_frequencies.size() == word_count(),
          "the document frequencies do not match the vocabulary");
  if (variational_topics.rows() > 0) {
    require(checked_topic_sums(variational_topics).size() == records.size() &&
                variational_topics.rows() == word_count(),
            "the variational topics do not have the shape of the topics");
  }
  if (landmarks) {
    landmarks->check();
    require(landmark_topics.rows() == landmarks->size() &&
                landmark_topics.columns() == records.size() &&
                std::ranges::all_of(checked_topic_sums(landmark_topics), near_one),
            "the topics' landmarks do not fit the model");
  }
  require(rare_words.hashes.size() == rare_words.documents.size() &&
              std::ranges::is_sorted(rare_words.hashes),
          "the rare words are malformed");
  if (calibration) {
    require(!totals.document_frequencies.empty(), "a calibration needs document frequencies");
    calibration->check();
  }
  options.check();
  if (inverse) inverse->check(FirstColumns(topics, k).matrix());
}

void Model::check_columns(std::size_t columns) const {
  require(columns == word_count(), "the counts have " + std::to_string(columns) +
                                       " columns, but the model has " +
                                       std::to_string(word_count()) + " words");
}

}  // namespace killick
