#include <algorithm>
#include <cmath>
#include <string>

#include "killick/error.h"
#include "killick/simulate.h"
#include "simulate/distributions.h"

namespace killick {
namespace {

// Keeps the topics' draws apart from the documents', which may have the same seed.
constexpr std::uint64_t kTopicStream = 0x746f70696373;
// A smaller chance is never drawn, and would be a slow subnormal number in products.
constexpr double kLeastChance = 1e-18;

Matrix blank_topics(std::size_t k, std::size_t words) {
  constexpr std::size_t kMaxEntries = 1'000'000'000;
  if (k < 1 || k > Model::kMaxTopics || words < 1 || words > Counts::kMaxVocabulary ||
      Matrix::padded(k) * words > kMaxEntries) {
    throw Error(
        "planted models have from 1 to 5,000 topics, from 1 to 20 million words, and at most a "
        "billion for their product");
  }
  return {words, k};
}

Model with_numbered_words(Matrix topics) {
  std::vector<std::string> vocabulary;
  vocabulary.reserve(topics.rows());
  for (std::size_t w = 0; w < topics.rows(); ++w) vocabulary.push_back("w" + std::to_string(w));
  return Model::from_topics(std::move(topics), std::move(vocabulary));
}

}  // namespace

Model plant_topics(const PlantOptions& options) {
  const double anchor = options.anchor_probability;
  if (!std::isfinite(anchor) || anchor < 0 || anchor > 1) {
    throw Error(ErrorCode::kInvalidOption, "the anchor probability must be from 0 to 1",
                "anchor_probability");
  }
  if (!std::isfinite(options.concentration) || options.concentration < 1e-6 ||
      options.concentration > 1e6) {
    throw Error(ErrorCode::kInvalidOption, "the concentration must be from 1e-6 to 1e6",
                "concentration");
  }
  Matrix topics = blank_topics(options.topics, options.words);
  const std::size_t anchors = anchor > 0 ? options.topics : 0;
  if (options.words <= anchors) throw Error("topics with anchors need more words than topics");
  Random random(options.seed ^ kTopicStream);
  std::vector<double> shared(options.words - anchors);
  for (std::size_t j = 0; j < options.topics; ++j) {
    std::ranges::fill(shared, options.concentration);
    draw_dirichlet(shared, random);
    for (std::size_t i = 0; i < shared.size(); ++i) {
      if (shared[i] > kLeastChance)
        topics(anchors + i, j) = static_cast<float>((1 - anchor) * shared[i]);
    }
    if (anchors > 0) topics(j, j) = static_cast<float>(anchor);
  }
  Model model = with_numbered_words(std::move(topics));
  for (std::size_t j = 0; j < anchors; ++j) model.records[j].anchor = static_cast<std::int64_t>(j);
  return model;
}

Model plant_hard_topics(std::size_t topics, std::size_t words, std::uint64_t seed) {
  Matrix members = blank_topics(topics, words);
  Random random(seed ^ kTopicStream);
  for (std::size_t j = 0; j < topics; ++j) {
    bool has_words = false;
    while (!has_words) {
      for (std::size_t w = 0; w < words; ++w) {
        const bool is_member = (random.bits() & 1U) != 0;
        members(w, j) = is_member ? 1 : 0;
        has_words |= is_member;
      }
    }
  }
  return with_numbered_words(std::move(members));
}

}  // namespace killick
