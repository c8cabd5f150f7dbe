#include "learn/passes.h"

#include <set>

#include "learn/cooccurrence.h"
#include "learn/learner.h"
#include "learn/shard_runner.h"
#include "support.h"

namespace killick::test {
namespace {

// Deals a shard's documents to two, unevenly and in reverse.
std::array<Shard, 2> split(const Shard& whole) {
  std::array<Shard, 2> shards;
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    const FoldPart& from = whole[fold];
    for (Shard& shard : shards) shard[fold].counts = Counts(from.counts.vocabulary_size());
    for (std::size_t d = from.counts.documents(); d-- > 0;) {
      FoldPart& to = shards[fold != 3 && d % 3 == 0 ? 1 : 0][fold];
      to.counts.add_document(from.counts.words(d), from.counts.counts(d));
      to.weights.push_back(from.weights[d]);
      to.lengths.push_back(from.lengths[d]);
      to.keys.push_back(from.keys[d]);
    }
  }
  return shards;
}

// Shares nothing with its shards but bytes, as a cluster would, and runs one shard's request twice.
class SerialisingRunner : public PassRunner {
 public:
  SerialisingRunner(const std::array<Shard, 2>& shards, Workers& workers)
      : first_(shards[0], workers), second_(shards[1], workers) {}

  [[nodiscard]] std::size_t vocabulary_size() const override { return first_.vocabulary_size(); }

  void run(const PassRequest& request, PassResult& result) override {
    kinds.insert(request.kind);
    const std::string sent = serialise(request);
    const std::string answer = serve(second_, sent);
    EXPECT_EQ(serve(second_, sent), answer);
    PassResult sum = parse_result(answer);
    sum += parse_result(serve(first_, sent));
    result += sum;
  }

  std::set<PassKind> kinds;

 private:
  static std::string serve(ShardRunner& shard, const std::string& request) {
    PassResult result;
    shard.run(parse_request(request), result);
    return serialise(result);
  }

  ShardRunner first_;
  ShardRunner second_;
};

class TwoShards : public testing::TestWithParam<std::size_t> {};

TEST_P(TwoShards, GiveTheSameBitsAsOne) {
  Workers workers(2);
  const auto prepared = prepare(planted_counts(planted_topics(120, 8, 0.05), 600, 25), workers);
  const FitOptions options{.topics = GetParam()};
  ShardRunner local(prepared.shard, workers);
  const Model expected = learn(local, options, {}, workers);

  const auto shards = split(prepared.shard);
  SerialisingRunner remote(shards, workers);
  const Model model = learn(remote, options, {}, workers);
  EXPECT_EQ(remote.kinds.size(), 4);
  EXPECT_EQ(model.topics, expected.topics);
  EXPECT_EQ(model.prior, expected.prior);
  EXPECT_EQ(model.anchors, expected.anchors);
  EXPECT_EQ(model.topic_cooccurrence, expected.topic_cooccurrence);
}

INSTANTIATE_TEST_SUITE_P(Topics, TwoShards, testing::Values(4, 8));

TEST(Passes, ATruncatedMessageIsRefused) {
  PassRequest request;
  request.state = random_matrix(3, 2, 1);
  const std::string bytes = serialise(request);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(parse_request(bytes.substr(0, size)), Error);
  }
}

TEST(Cooccurrence, EqualsTheMatrixThatItNeverForms) {
  constexpr std::size_t kWords = 30;
  Workers workers(3);
  const auto prepared = prepare(planted_counts(planted_topics(kWords, 3, 0.1), 300, 9), workers);
  ASSERT_EQ(prepared.columns.size(), kWords);
  Table<double> q(kWords, kWords);
  for (const FoldPart& part : prepared.shard) {
    for (std::size_t d = 0; d < part.counts.documents(); ++d) {
      const auto words = part.counts.words(d);
      const auto counts = part.counts.counts(d);
      for (std::size_t a = 0; a < words.size(); ++a) {
        for (std::size_t b = 0; b < words.size(); ++b) {
          q(words[a], words[b]) += a == b ? 0 : counts[a] * counts[b] / 8;
        }
      }
    }
  }
  ShardRunner runner(prepared.shard, workers);
  const FoldTotals totals(runner);
  EXPECT_DOUBLE_EQ(totals.all().all_tokens(), 300 * 9);
  Matrix identity(kWords, kWords);
  for (std::size_t w = 0; w < kWords; ++w) identity(w, w) = 1;
  Matrix m(kWords, kWords);
  Cooccurrence(runner, kAllFolds, totals.all(), workers)
      .apply(identity, std::vector(kWords, 0.25), m);
  const auto s = word_scaling(totals.all().tokens);
  for (std::size_t w = 0; w < kWords; ++w) {
    for (std::size_t v = 0; v < kWords; ++v) {
      EXPECT_NEAR(m(w, v), w == v ? 0.25 : s[w] * q(w, v) * s[v], 1e-6);
    }
  }
}

}  // namespace
}  // namespace killick::test
