// Holds every runner to the reference runner, bit for bit. A new runner joins the list in
// EveryRunner. tests/python/spark does the same for Spark.
#include "killick/runners.h"

#include <functional>
#include <set>

#include "killick/remote.h"
#include "passes/cluster.h"
#include "passes/messages.h"
#include "support.h"

namespace killick::test {
namespace {

// It has enough words for a result to need several slices and for threads to share a table, and
// every kind of document that preparation treats in its own way.
Counts awkward_corpus() {
  const Counts ordinary = planted_counts(planted_topics(8000, 6, 0.05), 500, 30);
  Counts counts = ordinary;
  const auto add = [&](const std::vector<std::uint32_t>& words, const std::vector<float>& values) {
    counts.add_document(words, values);
  };
  for (int i = 0; i < 20; ++i) {
    counts.add_document(ordinary.words(0), ordinary.counts(0));  // Duplicates.
    add({0, 1}, {1, 1});                                         // Alike by chance.
  }
  add({}, {});
  add({7999}, {1});                         // Too short.
  add({2, 3, 40}, {5e5, 3e5, 1e-3F});       // Past the length cap.
  add({4, 50, 60}, {0.25F, 1.5F, 2.125F});  // Weights.
  return counts;
}

const Counts& corpus() {
  static const Counts counts = awkward_corpus();
  return counts;
}

PreparedCorpus prepared(const Storage& storage = {}) {
  Workers workers(1);
  return prepare(corpus(), workers, storage);
}

// Adds one pass after another to the same result, as a caller may.
template <class Request>
bool agree_on(Request request, PassRunner& runner) {
  const auto reference = make_reference_runner(prepared());
  const auto zeros = zeros_for(request, reference->vocabulary_size());
  decltype(result_type(request)) expected;
  decltype(result_type(request)) found;
  for (const FoldSet folds : {only_fold(3), kAllFolds, FoldSet{0}, FoldSet{0b10100101}}) {
    request.folds = folds;
    reference->run(request, expected);
    runner.run(request, found);
    EXPECT_TRUE(expected != zeros);
    if (found != expected) return false;
  }
  return true;
}

// The kinds of pass in which the runner differs from the reference.
std::set<std::string> differences(PassRunner& runner) {
  const std::size_t words = runner.vocabulary_size();
  const std::vector<float> units(words, 1e5F);
  std::set<std::string> kinds;
  if (!agree_on(TotalsRequest{}, runner)) kinds.insert("totals");
  // With many topics, the solver works on a document's main ones alone.
  for (const std::size_t k : {3, 70}) {
    const Matrix topics = random_matrix(words, k, k, 0.001);
    const std::vector<float> prior(k, 0.02F);
    if (!agree_on(CooccurrenceRequest{.vectors = random_matrix(words, k, 1), .units = units},
                  runner)) {
      kinds.insert("co-occurrence");
    }
    if (!agree_on(ExpectationRequest{.topics = topics, .prior = prior, .units = units}, runner)) {
      kinds.insert("expectation");
    }
    if (!agree_on(CompletionRequest{.topics = topics, .prior = prior}, runner)) {
      kinds.insert("completion");
    }
  }
  return kinds;
}

struct Setting {
  std::string name;
  std::size_t threads;
  std::function<std::unique_ptr<PassRunner>(Workers&)> make;
};

std::ostream& operator<<(std::ostream& out, const Setting& setting) { return out << setting.name; }

std::unique_ptr<PassRunner> in_memory(Workers& workers) { return make_runner(prepared(), workers); }

std::unique_ptr<PassRunner> on_disk(Workers& workers) {
  return make_runner(prepared({.memory = 0}), workers);
}

template <std::size_t Machines>
std::unique_ptr<PassRunner> on_a_cluster(Workers& /*workers*/) {
  const Cluster cluster(corpus(), Machines);
  return make_remote_runner(cluster.corpus, cluster);
}

class Runner : public testing::TestWithParam<Setting> {};

TEST_P(Runner, GivesTheBitsOfTheReference) {
  Workers workers(GetParam().threads);
  EXPECT_EQ(differences(*GetParam().make(workers)), std::set<std::string>{});
}

INSTANTIATE_TEST_SUITE_P(EveryRunner, Runner,
                         testing::Values(Setting{"OneThread", 1, in_memory},
                                         Setting{"TwoThreads", 2, in_memory},
                                         Setting{"ThreadsThatShareTables", 12, in_memory},
                                         Setting{"OneThreadOnDisk", 1, on_disk},
                                         Setting{"ThreeThreadsOnDisk", 3, on_disk},
                                         Setting{"OneMachine", 1, on_a_cluster<1>},
                                         Setting{"ThreeMachines", 1, on_a_cluster<3>}),
                         testing::PrintToStringParamName());

TEST(Runners, ASlightlyWrongWeightForOneDocumentShowsInEveryKindOfPass) {
  Workers workers(1);
  PreparedCorpus wrong = prepared();
  wrong.length_cap += 1;
  EXPECT_EQ(differences(*make_runner(wrong, workers)).size(), 4);
}

TEST(Remote, PreparesAsOneMachineDoes) {
  const Preparation local = prepared();
  const Preparation remote = Cluster(corpus(), 3).corpus;
  EXPECT_EQ(local.documents - local.counted, 20);
  EXPECT_EQ(local.too_short, 2);
  EXPECT_EQ(remote.columns, local.columns);
  EXPECT_EQ(remote.all_columns, local.all_columns);
  EXPECT_EQ(remote.documents, local.documents);
  EXPECT_EQ(remote.counted, local.counted);
  EXPECT_EQ(remote.too_short, local.too_short);
  EXPECT_EQ(remote.length_cap, local.length_cap);
  EXPECT_EQ(remote.identity, local.identity);
  EXPECT_TRUE(mentions(error_of([] { packing_request(5, {}); }), "no documents"));
}

TEST(Remote, CutsALargeResultIntoSlicesThatAddOnlyToTheirLike) {
  const Cluster cluster(corpus(), 1);
  Slices sums;
  const auto keep = [&](const std::string& request, const std::vector<std::size_t>& folds) {
    return sums = cluster(request, folds);
  };
  TotalsResult result;
  make_remote_runner(cluster.corpus, keep)->run(TotalsRequest{}, result);
  ASSERT_GT(sums.size(), 1);
  EXPECT_THROW(add_slices(sums.front(), sums.back()), Error);
  EXPECT_THROW(add_slices(sums.front(), ""), Error);
}

TEST(Remote, NoticesABlockThatIsLostOrTakenTwice) {
  Cluster lost(corpus(), 2);
  Cluster twice = lost;
  lost.blocks[0].pop_back();
  twice.blocks[1].push_back(twice.blocks[0].back());
  for (const Cluster& cluster : {lost, twice}) {
    TotalsResult result;
    const auto runner = make_remote_runner(cluster.corpus, cluster);
    EXPECT_TRUE(mentions(error_of([&] { runner->run(TotalsRequest{}, result); }), "changed"));
  }
}

class RemoteFit : public testing::TestWithParam<std::size_t> {};

TEST_P(RemoteFit, GivesTheBytesOfALocalFit) {
  Workers workers(2);
  const Counts counts = planted_counts(planted_topics(400, 8, 0.05), 600, 25);
  const FitOptions options{.topics = GetParam()};
  const Cluster cluster(counts, 2);
  std::set<std::size_t> kinds;
  const auto exchange = [&](const std::string& request, const std::vector<std::size_t>& folds) {
    kinds.insert(parse_request(request).index());
    return cluster(request, folds);
  };
  EXPECT_EQ(fit_remote(cluster.corpus, exchange, StoredCorpus(), options, workers).to_bytes(),
            fit(counts, options, workers).to_bytes());
  EXPECT_EQ(kinds.size(), 4);
}

INSTANTIATE_TEST_SUITE_P(Topics, RemoteFit, testing::Values(4, 8, 50));

}  // namespace
}  // namespace killick::test
