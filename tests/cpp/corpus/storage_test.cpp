#include <filesystem>
#include <map>
#include <random>

#include "base/hashing.h"
#include "support.h"
#include "text/word_list.h"

namespace killick::test {
namespace {

TEST(Checksums, MatchTheReferenceImplementation) {
  EXPECT_EQ(xxh64(""), 0xef46db3751d8e999U);
  EXPECT_EQ(xxh64("anchor"), 0xcdd4b95b5d3ba9e3U);
  EXPECT_EQ(xxh64(std::string(111, 'k'), 7), 0x2fd63a5b41e7bcb4U);
}

TEST(WordList, TheCommonestAreExactHoweverManyPassesItTakes) {
  Random random(1);
  std::vector<std::string> words(5000);
  std::map<std::string, double> times;
  for (auto& word : words)
    ++times[word = std::to_string(static_cast<int>(1 / std::pow(random.uniform(), 3)))];
  const auto source = [&](const WordVisit& visit) {
    for (const auto& word : words) visit(word, 1);
  };
  std::vector<double> sorted;
  sorted.reserve(times.size());
  for (const auto& [word, count] : times) sorted.push_back(count);
  std::ranges::sort(sorted, std::greater{});
  for (const std::size_t most : {20, 300}) {
    const WordList kept = commonest_words(source, words.size(), most);
    EXPECT_EQ(std::ssize(kept.tokens),
              std::ranges::count_if(sorted, [&](double x) { return x > sorted[most]; }));
    for (std::size_t id = 0; id < kept.tokens.size(); ++id) {
      EXPECT_EQ(kept.tokens[id], times[std::string(kept.words[id])]);
    }
  }
}

TEST(Storage, TextCountsTheSameThroughManyEpochsOnDisk) {
  Workers workers(3);
  Random random(2);
  std::vector<std::string> texts(6000);
  for (auto& text : texts) {
    for (int i = 0; i < 5; ++i) text += "ice cream w" + std::to_string(random.bits() % 1500) + " ";
  }
  const auto count = [&](const Storage& storage) {
    TextCounter counter(workers, storage);
    for (std::size_t first = 0; first < texts.size(); first += 1000) {
      counter.add(std::span(std::as_const(texts)).subspan(first, 1000));
    }
    return counter.count({.phrases = true});
  };
  const TextCorpus expected = count({});
  const TextCorpus tight = count({.memory = 700'000});
  EXPECT_EQ(tight.vocabulary, expected.vocabulary);
  EXPECT_EQ(tight.counts, expected.counts);
}

TEST(Storage, ASavedCorpusResumesAndUpdates) {
  const auto folder = std::filesystem::path(testing::TempDir()) /
                      ("stored-" + std::to_string(std::random_device()()));
  std::filesystem::create_directory(folder);
  Workers workers(2);
  const auto truth = planted_topics(80, 4, 0.1);
  StoredCorpus corpus;
  corpus.counts = planted_counts(truth, 900, 20);
  const Model expected = fit(corpus, {.topics = 4}, workers);
  corpus.save(folder, workers);

  const StoredCorpus opened = StoredCorpus::open(folder);
  const FitOptions options{.topics = 4, .checkpoints = folder / "passes"};
  Workers stopping(2, [](std::string_view stage, double) {
    if (stage == "checking") throw Error("stopped");
  });
  EXPECT_EQ(error_of([&] { fit(opened, options, stopping); }), "stopped");
  EXPECT_EQ(fit(opened, options, workers).to_bytes(), expected.to_bytes());

  corpus.counts = planted_counts(truth, 4000, 20);
  Model grown = update(expected, corpus, {}, workers).model;
  EXPECT_LT(topic_error(truth, grown.topics), topic_error(truth, expected.topics));
  EXPECT_TRUE(inherit(grown, expected, workers).empty());
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace killick::test
