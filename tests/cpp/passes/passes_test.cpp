#include "killick/passes.h"

#include <set>

#include "learn/learner.h"
#include "learn/spectral/cooccurrence.h"
#include "passes/messages.h"
#include "passes/shard_runner.h"
#include "support.h"

namespace killick::test {
namespace {

// Deals a shard's blocks to two, unevenly and in reverse. The second keeps its own on disk.
std::array<Shard, 2> split(const Shard& whole) {
  const auto empty = [&](std::size_t allowance) {
    return Shard{.blocks = {allowance, {}},
                 .fold_of_block = {},
                 .folds_of_word = whole.folds_of_word,
                 .block_entries = whole.block_entries,
                 .giant_length = whole.giant_length};
  };
  std::array shards{empty(Storage::kUnlimited), empty(0)};
  std::string buffer;
  for (std::size_t block = whole.blocks.size(); block-- > 0;) {
    Shard& to = shards[block % 3 == 0 ? 1 : 0];
    to.blocks.add(std::string(whole.blocks.get(block, buffer)));
    to.fold_of_block.push_back(whole.fold_of_block[block]);
  }
  return shards;
}

// Shares nothing with its shards but bytes, as a cluster would, and runs one shard's request twice.
class SerialisingRunner : public PassRunner {
 public:
  SerialisingRunner(const std::array<Shard, 2>& shards, Workers& workers)
      : first_(shards[0], workers), second_(shards[1], workers) {}

  [[nodiscard]] std::size_t vocabulary_size() const override { return first_.vocabulary_size(); }

  void run(const TotalsRequest& request, TotalsResult& result) override { send(request, result); }
  void run(const CooccurrenceRequest& request, CooccurrenceResult& result) override {
    send(request, result);
  }
  void run(const ExpectationRequest& request, ExpectationResult& result) override {
    send(request, result);
  }
  void run(const CompletionRequest& request, CompletionResult& result) override {
    send(request, result);
  }

  std::set<std::size_t> kinds;

 private:
  template <class Request, class Result>
  void send(const Request& request, Result& result) {
    const AnyRequest received = parse_request(serialise(request));
    kinds.insert(received.index());
    Result once;
    Result again;
    second_.run(get<Request>(received), once);
    second_.run(get<Request>(received), again);
    EXPECT_TRUE(once == again);
    first_.run(get<Request>(received), result);
    parts_of(result).add(parts_of(once));
  }

  ShardRunner first_;
  ShardRunner second_;
};

class TwoShards : public testing::TestWithParam<std::size_t> {};

TEST_P(TwoShards, GiveTheSameBitsAsOne) {
  Workers workers(2);
  const auto prepared = prepare(planted_counts(planted_topics(400, 8, 0.05), 600, 25), workers);
  const FitOptions options{.topics = GetParam()};
  ShardRunner local(prepared.shard, workers);
  const Model expected = learn(local, options, {}, workers);

  const auto shards = split(prepared.shard);
  SerialisingRunner remote(shards, workers);
  const Model model = learn(remote, options, {}, workers);
  EXPECT_EQ(remote.kinds.size(), 4);
  EXPECT_EQ(model.topics, expected.topics);
  EXPECT_EQ(model.prior(), expected.prior());
  EXPECT_TRUE(
      std::ranges::equal(model.records, expected.records, {}, &Topic::anchor, &Topic::anchor));
  EXPECT_EQ(model.topic_cooccurrence, expected.topic_cooccurrence);
}

INSTANTIATE_TEST_SUITE_P(Topics, TwoShards, testing::Values(4, 8, 50));

TEST(Passes, ATruncatedMessageIsRefused) {
  ExpectationRequest request;
  request.topics = random_matrix(3, 2, 1);
  const std::string bytes = serialise(request);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(parse_request(bytes.substr(0, size)), Error);
  }
}

TEST(Cooccurrence, EqualsTheMatrixThatItNeverForms) {
  constexpr std::size_t kWords = 30;
  Workers workers(3);
  const Counts all = planted_counts(planted_topics(kWords, 3, 0.1), 300, 9);
  const auto prepared = prepare(all, workers);
  ASSERT_EQ(prepared.columns.size(), kWords);
  Table<double> q(kWords, kWords);
  for (std::size_t d = 0; d < all.documents(); ++d) {
    const auto words = all.words(d);
    const auto counts = all.counts(d);
    for (std::size_t a = 0; a < words.size(); ++a) {
      for (std::size_t b = 0; b < words.size(); ++b) {
        q(words[a], words[b]) += a == b ? 0 : counts[a] * counts[b] / 8;
      }
    }
  }
  ShardRunner runner(prepared.shard, workers);
  const FoldTotals totals(runner);
  EXPECT_DOUBLE_EQ(totals.all().all_tokens(), 300 * 9);
  Matrix identity(kWords, kWords);
  for (std::size_t w = 0; w < kWords; ++w) identity(w, w) = 1;
  Matrix m(kWords, kWords);
  Cooccurrence(runner, kAllFolds, totals.all(), {}, workers)
      .apply(identity, std::vector(kWords, 0.25), m);
  const auto s = word_scaling(totals.all().tokens, {});
  for (std::size_t w = 0; w < kWords; ++w) {
    for (std::size_t v = 0; v < kWords; ++v) {
      EXPECT_NEAR(m(w, v), w == v ? 0.25 : s[w] * q(w, v) * s[v], 1e-6);
    }
  }
}

}  // namespace
}  // namespace killick::test
