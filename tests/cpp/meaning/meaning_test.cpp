#include "killick/meaning.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "kernels/dense.h"
#include "killick/error.h"
#include "killick/label.h"
#include "meaning/placement.h"

namespace killick {
namespace {

constexpr std::size_t kDimensions = 10;
constexpr std::size_t kSubjects = 3;
constexpr std::size_t kDocuments = 450;

// Document d is about subject d % 3, in one of two dialects that share no word.
class Meaning : public testing::Test {
 protected:
  Meaning() {
    std::mt19937 random(1);  // NOLINT(cert-msc51-cpp,bugprone-random-generator-seed)
    corpus.counts = Counts(2 * kSubjects * 10);
    for (std::size_t d = 0; d < kDocuments; ++d) {
      std::vector<std::uint32_t> words(4);
      for (auto& word : words) word = static_cast<std::uint32_t>((10 * (d % 6)) + (random() % 10));
      corpus.counts.add_document(words, std::vector<float>(words.size(), 1));
      corpus.blank.push_back(false);
      for (std::size_t i = 0; i < kDimensions; ++i) {
        values.push_back((i == d % kSubjects ? 1.0F : 0.0F) +
                         (static_cast<float>(random() % 100) / 200));
      }
    }
  }

  [[nodiscard]] Embeddings embeddings() const { return {values.data(), kDocuments, kDimensions}; }

  TextCorpus corpus;
  std::vector<float> values;
  Workers workers{2};
};

TEST_F(Meaning, JoinsDialectsAndSurvivesItsFile) {
  const Model fitted = fit(corpus, embeddings(), {.topics = kSubjects}, workers);
  const Model model = Model::from_bytes(fitted.to_bytes());
  place(model, embeddings(), corpus, workers);
  const std::vector<Label> labels = label(model, corpus, {}, workers);
  EXPECT_EQ((std::set{labels[0].theme, labels[1].theme, labels[2].theme}).size(), kSubjects);
  for (std::size_t d = 0; d < kDocuments; ++d)
    EXPECT_EQ(labels[d].theme, labels[d % kSubjects].theme);

  const Update grown = update(model, corpus, embeddings(), {}, workers);
  EXPECT_NO_THROW(grown.model.check());
  EXPECT_NE(grown.model.landmark_topics, model.landmark_topics);
  EXPECT_THROW(place(model, {values.data(), kDocuments, kDimensions - 1}, corpus, workers), Error);
}

TEST_F(Meaning, FindsTheLandmarksThatSortingWould) {
  const Landmarks landmarks =
      fit(corpus, embeddings(), {.topics = kSubjects}, workers).landmarks.value_or(Landmarks());
  ASSERT_GT(landmarks.sets, 0);
  const Embeddings given = embeddings();
  const EmbeddedCounts documents{.counts = corpus.counts, .embeddings = given};
  const Counts found = find_nearest(landmarks, documents, workers).placement.counts;
  const Directions directions = directions_of(landmarks, documents, 0, kDocuments);
  const Matrix points = positions_of(landmarks, directions.projected, corpus.counts, 0).points;
  const Matrix scores = product(view(points), landmarks.points, workers);
  const auto in_set = static_cast<std::uint32_t>(landmarks.points.columns() / landmarks.sets);
  for (std::size_t d = 0; d < kDocuments; ++d) {
    std::set<std::uint32_t> expected;
    for (std::uint32_t set = 0; set < landmarks.sets; ++set) {
      std::vector<std::uint32_t> order(in_set);
      std::iota(order.begin(), order.end(), set * in_set);
      std::ranges::sort(order, {}, [&](std::uint32_t l) { return std::pair(-scores(d, l), l); });
      order.resize(landmarks.nearest);
      expected.insert(order.begin(), order.end());
    }
    EXPECT_TRUE(std::ranges::equal(found.words(d), expected));
  }
}

}  // namespace
}  // namespace killick
