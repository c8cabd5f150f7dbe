#include <map>

#include "support.h"
#include "text/contact_details.h"
#include "text/interner.h"
#include "text/pieces.h"

namespace killick::test {
namespace {

using Bag = std::map<std::string, float>;

Bag bag_of(const TextCorpus& corpus, std::size_t document) {
  Bag bag;
  const auto words = corpus.counts.words(document);
  for (std::size_t i = 0; i < words.size(); ++i) {
    bag[corpus.vocabulary[words[i]]] = corpus.counts.counts(document)[i];
  }
  return bag;
}

TextCorpus count(const std::vector<std::string>& texts, const VocabularyOptions& options = {},
                 std::size_t threads = 2) {
  Workers workers(threads);
  TextCounter counter(workers);
  counter.add(texts);
  return counter.count(options);
}

TEST(Text, FollowsThePlainRules) {
  const auto corpus =
      count({"C++, C# and S3: covid-19 isn’t the King's... (king) x 1984 R&D—“tax”--cut"});
  const Bag expected{{"c++", 1},  {"c#", 1},  {"s3", 1},  {"covid-19", 1},
                     {"king", 2}, {"r&d", 1}, {"tax", 1}, {"cut", 1}};
  EXPECT_EQ(bag_of(corpus, 0), expected);
}

TEST(Text, CountsRandomTextAsASimpleTallyDoes) {
  Random random(1);
  std::vector<std::string> texts(1500);
  std::vector<Bag> expected(texts.size());
  for (std::size_t d = 0; d < texts.size(); ++d) {
    for (auto words = random.bits() % 80; words > 0; --words) {
      std::string word(2 + (random.bits() % 18), 'q');
      word[random.bits() % word.size()] = static_cast<char>('a' + (random.bits() % 26));
      ++expected[d][word];
      texts[d] += std::string(1 + (random.bits() % 3), " \t,;(\n"[random.bits() % 6]) + word;
    }
  }
  const VocabularyOptions all{.stop_words = {}, .min_documents = 1, .max_document_share = 1};
  const auto corpus = count(texts, all, 4);
  for (std::size_t d = 0; d < texts.size(); ++d) ASSERT_EQ(bag_of(corpus, d), expected[d]) << d;
  EXPECT_EQ(corpus.counts, count(texts, all, 1).counts);
}

TEST(Text, SurvivesArbitraryBytes) {
  Random random(2);
  std::vector<std::string> texts(300);
  for (auto& text : texts) {
    for (auto size = random.bits() % 200; size > 0; --size)
      text += static_cast<char>(random.bits());
  }
  const auto corpus = count(texts, {.min_documents = 1});
  EXPECT_EQ(corpus.counts.documents(), texts.size());
  for (const auto& word : corpus.vocabulary)
    EXPECT_EQ(word.find_first_of(" \n,"), std::string::npos);
}

TEST(Text, DropsRareWordsAndACrowdOfCommonOnes) {
  std::vector<std::string> texts(100);
  for (std::size_t d = 0; d < texts.size(); ++d) {
    texts[d] = "subject once" + std::to_string(d);
    for (int i = 0; i < 12; ++i) texts[d] += " group" + std::to_string(d % 2);
  }
  EXPECT_EQ(bag_of(count(texts), 5), (Bag{{"group1", 12}, {"subject", 1}}));
  EXPECT_EQ(count(texts, {.max_words = 1}).vocabulary, std::vector<std::string>{"group0"});
  for (auto& text : texts) text += " der die das und ist von mit den ein sich";
  EXPECT_EQ(bag_of(count(texts), 5), (Bag{{"group1", 12}, {"subject", 1}}));
  EXPECT_EQ(bag_of(count(texts, {.clean = false}), 5), (Bag{{"group1", 12}}));
}

TEST(Text, KeepsCommonWordsWhenTheyAreMostOfTheText) {
  EXPECT_EQ(count({"apple pear fig", "apple pear", "pear apple"}).vocabulary.size(), 3);
}

TEST(Text, NamesWhyNothingIsLeft) {
  EXPECT_TRUE(mentions(error_of([] { count({}); }), "no documents"));
  EXPECT_TRUE(mentions(error_of([] { count({"the and", ""}); }), "only stop words"));
  EXPECT_TRUE(
      mentions(error_of([] { count({"cat", "dog"}, {.min_documents = 2}); }), "at least 2"));
}

TEST(Text, AsksALanguageAboutEachDistinctPieceOnce) {
  class Recording : public PlainLanguage {
   public:
    [[nodiscard]] std::vector<std::string> words(
        std::span<const std::string_view> pieces) const override {
      asked += pieces.size();
      return PlainLanguage::words(pieces);
    }
    mutable std::size_t asked = 0;
  };
  Workers workers(4);
  TextCounter counter(workers);
  counter.add(std::vector<std::string>(60'000, "Cat cat dog, dog."));
  const Recording language;
  EXPECT_EQ(bag_of(counter.count_known({"dog", "CAT", "dog"}, {}, language), 7),
            (Bag{{"CAT", 2}, {"dog", 2}}));
  EXPECT_EQ(language.asked, 3 + 3);  // The pieces, and the words of a vocabulary from elsewhere.
}

TEST(Text, JoinsPhrasesOfStemsAndDemandsTheSameStemmerLater) {
  const Stemmer drop_s = [](std::span<const std::string_view> words) {
    std::vector<std::string> stems(words.begin(), words.end());
    for (auto& stem : stems) stem.resize(stem.size() - (stem.ends_with('s') ? 1 : 0));
    return stems;
  };
  std::vector<std::string> texts(4000, "Tax cuts, the cat; dogs of war and tax cuts or a tax cut");
  texts[0] = "dog. Tax. Cut";
  Workers workers(3);
  TextCounter counter(workers);
  counter.add(texts);
  const auto corpus = counter.count({.min_documents = 1,
                                     .max_document_share = 1,
                                     .phrases = true,
                                     .stemmer_name = "s",
                                     .stemmer = drop_s});
  EXPECT_EQ(bag_of(corpus, 1), (Bag{{"tax cuts", 3}, {"cat", 1}, {"dogs", 1}, {"war", 1}}));
  EXPECT_EQ(bag_of(corpus, 0), (Bag{{"dogs", 1}, {"tax", 1}, {"cuts", 1}}));
  counter.add(texts);
  EXPECT_TRUE(mentions(error_of([&] { counter.count_known(corpus.vocabulary, corpus.analyzer); }),
                       "stemmer"));
  EXPECT_EQ(counter.count_known(corpus.vocabulary, corpus.analyzer, PlainLanguage(), drop_s).counts,
            corpus.counts);
}

TEST(TextCounter, StartsAfreshAfterItsLanguageFails) {
  struct Failing : PlainLanguage {
    [[nodiscard]] std::vector<std::string> words(
        std::span<const std::string_view> /*pieces*/) const override {
      throw Error("no words today");
    }
  };
  Workers workers(2);
  TextCounter counter(workers);
  counter.add(std::vector<std::string>{"apple pear plum"});
  EXPECT_THROW(counter.frequent_words(1, Failing()), Error);
  counter.add(std::vector<std::string>{"tram"});
  EXPECT_EQ(counter.count().vocabulary, std::vector<std::string>{"tram"});
}

TEST(Text, LeavesOutAnAddressWhereverItFallsUnlessTheSettingsAreOlder) {
  std::vector<std::string> texts;
  for (std::string filler; filler.size() < 1200; filler += filler.size() % 7 == 0 ? " x" : ", x") {
    texts.push_back(filler + " apple—ann.lee/sales@example.com pear");
  }
  const auto corpus = count(texts);
  Workers workers(2);
  TextCounter counter(workers);
  counter.add(texts);
  Analyzer uncleaned = corpus.analyzer;
  uncleaned.cleaning = {};
  const auto older = counter.count_known({"apple", "ann.lee", "sales", "example.com"}, uncleaned);
  for (std::size_t d = 0; d < texts.size(); ++d) {
    ASSERT_EQ(bag_of(corpus, d), (Bag{{"apple", 1}, {"pear", 1}})) << d;
    ASSERT_EQ(older.counts.length(d), 4) << d;
  }
}

TEST(Text, FindsAddressesInOrderAmongAnyBytes) {
  constexpr std::array kParts{"@", "＠", "%40", ".",    "a",    "1",  " ",      "\"",
                              "}", "{",  "[",   "\xe4", "\x80", "银", "mailto:"};
  Random random(3);
  std::size_t found = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text;
    for (auto size = random.bits() % 400; size > 0; --size)
      text += kParts.at(random.bits() % kParts.size());
    std::size_t last_end = 0;
    for (const auto [begin, end] : find_addresses(text)) {
      ASSERT_TRUE(last_end <= begin && begin < end && end <= text.size()) << text;
      last_end = end;
      ++found;
    }
  }
  EXPECT_GT(found, 100);
}

TEST(Text, HidesTheCallersStopWordsButNotTheEnglishList) {
  VocabularyOptions options;
  options.stop_words.emplace_back("Zorblat");
  const auto corpus = count({"the Zorblat's zorblat-smith apple"}, options);
  EXPECT_EQ(corpus.vocabulary, std::vector<std::string>{"apple"});
  EXPECT_TRUE(corpus.analyzer.hidden_words.has_word("zorblat"));
  EXPECT_EQ(std::ranges::count(corpus.analyzer.stop_words, "zorblat"), 0);
  EXPECT_EQ(std::ranges::count(corpus.analyzer.stop_words, "the"), 1);
}

TEST(Text, RefusesTextThatOnlyUnicodeRulesCanMatchToTheVocabulary) {
  Analyzer analyzer;
  analyzer.language = UnicodeLanguage::kName;
  Workers workers(1);
  TextCounter counter(workers);
  const auto tokens_in = [&](const std::string& text) {
    counter.add(std::vector<std::string>{text});
    return counter.count_known({"café", "école"}, analyzer).counts.length(0);
  };
  for (const char* text : {"CAFÉ", "cafe\u0301", "银行利率", "éco\u00adle"}) {
    EXPECT_TRUE(mentions(error_of([&] { tokens_in(text); }), "Unicode")) << text;
  }
  EXPECT_EQ(tokens_in("“Café”—l’école"), 2);
}

TEST(RareWords, StayWithinTheirCapacityAndKeepAWordThatRecurs) {
  constexpr std::uint64_t kRecurring = 0;
  constexpr std::uint32_t kUpdates = 9;
  RareWords rare;
  Random random(4);
  for (std::uint32_t update = 0; update < kUpdates; ++update) {
    std::vector<RareWords::Sighting> sightings{{kRecurring, 1}};
    while (sightings.size() < RareWords::kCapacity / 4) sightings.emplace_back(random.bits(), 1);
    rare = rare.after(sightings, {});
    ASSERT_LE(rare.hashes.size(), RareWords::kCapacity);
  }
  EXPECT_LE(rare.documents_with(kRecurring), kUpdates);
  EXPECT_GE(rare.documents_with(kRecurring), kUpdates - (kUpdates / 4));
  EXPECT_EQ(rare.after({}, std::array{kRecurring}).documents_with(kRecurring), 0);
}

TEST(Interner, TellsApartStringsThatShareTheirFirstBytes) {
  // Enough for the table to grow, with every length about a slot's and a length byte's limit.
  std::vector<std::string> texts{""};
  for (std::size_t size = 0; size < 300; ++size) {
    for (const char last : {'a', 'b', '\0', '\xff'}) texts.push_back(std::string(size, 'a') + last);
  }
  Interner interner;
  std::string joined;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    EXPECT_EQ(interner.intern(texts[i]), i);
    joined += texts[i];
  }
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; const auto& text : texts) {
    EXPECT_EQ(interner[interner.find(text)], text);
    parts.push_back(std::string_view(joined).substr(start, text.size()));
    start += text.size();
  }
  std::vector<std::uint32_t> ids(parts.size());
  interner.intern(parts, ids.data(), joined);
  for (std::size_t i = 0; i < ids.size(); ++i) EXPECT_EQ(ids[i], i);
  EXPECT_EQ(interner.find("c"), Interner::kAbsent);
}

TEST(Pieces, AreTheSameWhereverTheyFallInALongText) {
  std::string text;
  std::vector<std::pair<std::string, bool>> expected;
  Random random(1);
  constexpr std::array kGaps{" ", "  \n", ". ", ", ", "... ", " -- ", "(", " ("};
  for (std::size_t i = 0, gap = 0; i < 3000; ++i) {
    expected.emplace_back(std::string(1 + (random.bits() % (i % 50 == 0 ? 150 : 5)), 'x'),
                          gap >= 2);
    gap = random.bits() % kGaps.size();
    text += expected.back().first + (i < 2999 ? kGaps.at(gap) : "");
  }
  Interner pieces;
  std::vector<std::uint32_t> ids;
  std::vector<std::size_t> ends;
  intern_pieces(std::vector<std::string_view>{"", text, " ..."}, {}, pieces, ids, ends);
  ASSERT_EQ(ends, (std::vector<std::size_t>{0, 3000, 3000}));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    EXPECT_EQ(std::pair(std::string(pieces[ids[i] & ~kAfterBreak]), (ids[i] & kAfterBreak) != 0),
              expected[i]);
  }
}

}  // namespace
}  // namespace killick::test
