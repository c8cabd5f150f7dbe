#include "support.h"

namespace killick::test {
namespace {

using Words = std::vector<std::string>;

Words german_only(const std::string& language) {
  if (language != "german") return {};
  return {"aber", "das", "der", "die", "ein", "ist", "mit", "nicht", "und", "von"};
}

// A host with one stop list, and a stemmer that takes off a final s and counts its words.
LanguageLibraries small_host(std::size_t& stemmed) {
  const auto drop_s = [&](std::span<const std::string_view> words) {
    stemmed += words.size();
    Words stems(words.begin(), words.end());
    for (auto& stem : stems) {
      if (stem.ends_with('s')) stem.pop_back();
    }
    return stems;
  };
  return {.stemmer = [=](const std::string&) { return drop_s; }, .stop_list = german_only};
}

class Analysis : public testing::Test {
 protected:
  StoredCorpus analyze(const Words& texts, const AnalyzerOptions& options = {},
                       const UserWords& words = {}) {
    counter.add(texts);
    return counter.analyze(options, words, host);
  }

  std::size_t stemmed = 0;
  LanguageLibraries host = small_host(stemmed);
  Workers workers{1};
  TextCounter counter{workers};
};

TEST_F(Analysis, DetectsALanguageByTheListsThatTheHostLends) {
  const Words texts{"der Hund und die Katze aber nicht das Pferd ist mit ein von"};
  const auto corpus = analyze(texts);
  EXPECT_EQ(corpus.analyzer.languages, Words{"german"});
  EXPECT_EQ(corpus.vocabulary, (Words{"hund", "katze", "pferd"}));
  host = {};
  EXPECT_TRUE(mentions(error_of([&] { analyze(texts, {.languages = {"german"}}); }), "stop list"));
  EXPECT_TRUE(mentions(error_of([&] { analyze(texts, {.languages = {"elvish"}}); }), "elvish"));
}

TEST_F(Analysis, KeepsASeedThatIsAStopWordButNotOneWithinASeed) {
  const auto corpus = analyze({"log in or out"}, {}, {.seeds = {"Out", "log in"}});
  EXPECT_EQ(corpus.vocabulary, (Words{"log", "out"}));
  const auto seeds =
      Vectorizer(corpus.vocabulary, corpus.analyzer).seed_words({"Out", "log in", "x"});
  EXPECT_EQ(seeds.words, (Words{"out", "log", "x"}));
  EXPECT_EQ(seeds.warnings, Words{"the seed 'log in' is not one phrase, and counts as 'log'"});
}

TEST_F(Analysis, AVectorizerPreparesItsVocabularyOnceAndNeedsItsStemmer) {
  const auto corpus = analyze({"cats dogs hens owls"}, {.stem = true});
  EXPECT_TRUE(mentions(
      error_of([&] { const Vectorizer lacking(corpus.vocabulary, corpus.analyzer); }), "stemmer"));
  const Vectorizer vectorizer(corpus.vocabulary, corpus.analyzer, host);
  stemmed = 0;
  for (int call = 0; call < 3; ++call) {
    counter.add(Words{"cat"});
    EXPECT_EQ(counter.count_known(vectorizer).counts.length(0), 1);
  }
  EXPECT_EQ(stemmed, 4 + 3);
}

TEST(Analyzer, OfAnotherLanguageIsRefused) {
  Analyzer analyzer;
  analyzer.language = "mine";
  EXPECT_TRUE(mentions(error_of([&] { const Vectorizer lacking({"cat"}, analyzer); }), "mine"));
}

TEST(Analyzer, TakesTheDefaultForAMissingFieldAndChecksTheOthers) {
  const auto read = Analyzer::from_json(R"({"text_options": {"min_documents": 3, "later": 1}})");
  EXPECT_EQ(read.options.min_documents, 3);
  EXPECT_EQ(read.options.max_words, AnalyzerOptions::kDefaultMaxWords);
  EXPECT_EQ(Analyzer::from_json(read.to_json()).to_json(), read.to_json());
  EXPECT_THROW(Analyzer::from_json(R"({"text_options": {"max_document_share": 2}})"), Error);
  EXPECT_THROW(Analyzer::from_json(R"({"text_options": {"max_words": "many"}})"), Error);
}

TEST_F(Analysis, AnUpdateFromTextOrCountsAdmitsWordsByTheEarlierRules) {
  const auto first =
      analyze({"cat dog", "cat dog dog"}, {.min_documents = 2}, {.stop_words = {"spam"}});
  const EarlierWords earlier(first.vocabulary, first.analyzer, 2, {});
  const Words more{"the spam owl hen cat", "the spam owl"};
  const Words expected{"dog", "cat", "owl"};
  counter.add(more);
  const auto from_text = counter.store(earlier);
  EXPECT_EQ(from_text.vocabulary, expected);

  const auto every_word = analyze(more, {.stop_lists = StopListChoice::kNone});
  const auto from_counts = match_for_update(every_word, earlier, {}).value_or(StoredCorpus());
  EXPECT_EQ(from_counts.vocabulary, expected);
  EXPECT_EQ(from_counts.counts.read(0), from_text.counts.read(0));
}

TEST(MatchColumns, AddsRepeatedWordsAndLeavesOutUnknownOnes) {
  Counts counts(4);
  counts.add_document(std::vector<std::uint32_t>{0, 1, 2, 3}, std::vector<float>{1, 2, 4, 8});
  Counts expected(3);
  expected.add_document(std::vector<std::uint32_t>{0, 1}, std::vector<float>{2, 9});
  EXPECT_EQ(match_columns(counts, {"cat", "dog", "owl", "cat"}, {"dog", "cat", "dog"}), expected);
  EXPECT_THROW(match_columns(counts, {"a", "b", "c", "d"}, {"dog"}), Error);
}

}  // namespace
}  // namespace killick::test
