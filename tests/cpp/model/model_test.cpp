#include <filesystem>
#include <random>

#include "base/bytes.h"
#include "base/files.h"
#include "base/hashing.h"
#include "support.h"

namespace killick::test {
namespace {

namespace fs = std::filesystem;

Model small_model() {
  return Model::from_topics(planted_topics(5, 2, 0.3).cast<float>(),
                            {"a", "\"b\"", "ç", "d\n", "e"});
}

std::string with_new_checksum(std::string bytes) {
  bytes.resize(bytes.size() - 4);
  append_value(bytes, crc32(bytes));
  return bytes;
}

TEST(ModelFile, UsesTheStandardChecksum) { EXPECT_EQ(crc32("123456789"), 0xcbf43926U); }

TEST(ModelFile, ReadsBackWhatItWrote) {
  const Model model = small_model();
  const Model read = Model::from_bytes(model.to_bytes());
  EXPECT_EQ(read.topics, model.topics);
  EXPECT_EQ(read.vocabulary, model.vocabulary);
  EXPECT_EQ(read.to_bytes(), model.to_bytes());
}

TEST(ModelFile, AnyTruncationOrChangedByteIsRefused) {
  const std::string bytes = small_model().to_bytes();
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    ASSERT_TRUE(mentions(error_of([&] { Model::from_bytes(bytes.substr(0, at)); }), "truncated"));
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] + 16);
    ASSERT_THROW(Model::from_bytes(changed), Error) << at;
  }
}

TEST(ModelFile, AWrongFileWithARightChecksumIsRefusedOrSound) {
  const std::string bytes = small_model().to_bytes();
  Workers workers(1);
  const Counts counts = planted_counts(planted_topics(5, 2, 0.3), 2, 9);
  int refused = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] = '9';
    try {
      const auto result = infer(Model::from_bytes(with_new_checksum(changed)), counts, workers);
      EXPECT_NEAR(result.proportions(0, 0) + result.proportions(0, 1), 1, 1e-9) << at;
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

TEST(ModelFile, ANewerVersionAsksForAnUpgrade) {
  std::string bytes = small_model().to_bytes();
  const std::string version = R"("version":"4")";
  bytes.replace(bytes.find(version), version.size(), R"("version":"5")");
  EXPECT_TRUE(mentions(error_of([&] { Model::from_bytes(with_new_checksum(bytes)); }), "upgrade"));
}

TEST(ModelFile, AFieldThatItLacksKeepsItsDefault) {
  Model model = small_model();
  model.text.cleaning = Cleaning::all();
  model.diagnostics.passes = 7;
  std::string bytes = model.to_bytes();
  for (const std::string_view name : {"text_cleaning", "passes", "rare_word_hashes"}) {
    bytes[bytes.find(name)] = 'x';
  }
  const Model read = Model::from_bytes(with_new_checksum(bytes));
  EXPECT_FALSE(read.text.cleaning.addresses);
  EXPECT_EQ(read.diagnostics.passes, 0);
  EXPECT_EQ(read.topics, model.topics);
}

TEST(ModelFile, SavingFollowsALinkKeepsPermissionsAndLeavesNothingElse) {
#ifdef _WIN32
  GTEST_SKIP() << "Windows has no such permissions, and its links need a privilege";
#endif
  const fs::path folder =
      fs::path(testing::TempDir()) / ("killick-" + std::to_string(std::random_device()()));
  fs::create_directory(folder);
  replace_file(folder / "model", "old");
  const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder / "model", owner_only);
  fs::create_symlink("model", folder / "link");

  Model unwritable = small_model();
  unwritable.records[0].name = "\xff";
  EXPECT_TRUE(mentions(error_of([&] { unwritable.save(folder / "link"); }), "UTF-8"));
  EXPECT_EQ(read_file(folder / "model"), "old");

  small_model().save(folder / "link");
  EXPECT_EQ(Model::load(folder / "model").topics, small_model().topics);
  EXPECT_EQ(fs::status(folder / "model").permissions(), owner_only);
  EXPECT_EQ(fs::remove_all(folder), 3);
}

TEST(Model, ADroppedTopicStaysAsAHiddenLastColumn) {
  const Model before = small_model();
  Model model = before;
  model.records[0].seeds = {1};
  model.drop({0});
  const Model read = Model::from_bytes(model.to_bytes());
  ASSERT_EQ(read.topic_count(), 1);
  ASSERT_EQ(read.hidden().size(), 1);
  EXPECT_EQ(read.hidden()[0].name, before.names[0]);
  EXPECT_EQ(read.hidden()[0].seeds, std::vector<std::size_t>{1});
  EXPECT_EQ(read.topics(0, 1), before.topics(0, 0));
  EXPECT_EQ(read.records[0].share, 1);
  EXPECT_EQ(read.overall_shares(), before.overall_shares());
}

TEST(Model, IdsAndNamesReadTheRecordsOfTheirOwnModel) {
  Model first = small_model();
  const Model copied = first;
  Model assigned;
  assigned = first;
  first.rename(1, "Changed");
  const Model moved = std::move(first);
  EXPECT_EQ(&copied.names[1], &copied.records[1].name);
  EXPECT_EQ(&assigned.ids[1], &assigned.records[1].id);
  EXPECT_EQ(moved.names[1], "Changed");
}

TEST(Model, TopWordsPassOverAWordThatEveryTopicShares) {
  Matrix topics(3, 2);
  topics(0, 0) = topics(0, 1) = 0.55F;
  topics(1, 0) = topics(2, 1) = 0.45F;
  const Model model = Model::from_topics(topics);
  EXPECT_EQ(model.top_words(5)[1], (std::vector<std::size_t>{2, 0}));
  EXPECT_EQ(model.top_words(1, 0)[1], std::vector<std::size_t>{0});
}

}  // namespace
}  // namespace killick::test
