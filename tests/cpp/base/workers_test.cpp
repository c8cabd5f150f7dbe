#include <atomic>
#include <thread>

#include "support.h"

namespace killick::test {
namespace {

TEST(Workers, RunsEveryTaskOnceAndNeverSharesAWorker) {
  Workers workers(4);
  for (const std::size_t tasks : {0, 1, 3, 1000}) {
    std::vector<int> runs(tasks);
    std::vector<std::atomic<int>> busy(workers.size());
    workers.for_each(tasks, [&](std::size_t task, std::size_t worker) {
      EXPECT_EQ(++busy.at(worker), 1);
      ++runs[task];
      --busy[worker];
    });
    EXPECT_EQ(runs, std::vector<int>(tasks, 1));
  }
}

TEST(Workers, RethrowsAFailureAndStaysUsable) {
  Workers workers(3);
  const auto fail = [](std::size_t task, std::size_t) {
    if (task == 17) throw Error("task 17");
  };
  EXPECT_EQ(error_of([&] { workers.for_each(100, fail); }), "task 17");
  std::atomic<std::size_t> covered = 0;
  workers.for_ranges(103, 10, [&](auto begin, auto end, auto) { covered += end - begin; });
  EXPECT_EQ(covered, 103);
}

TEST(Workers, AListenerOnTheCallingThreadCancelsAFitAtAnyStage) {
  const Counts counts = planted_counts(planted_topics(60, 3, 0.1), 500, 20);
  for (const std::string stop_at : {"preparing", "finding anchors", "refining", "checking"}) {
    const auto caller = std::this_thread::get_id();
    Workers workers(3, [&](std::string_view stage, double) {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      if (stage == stop_at) throw Error("cancelled");
    });
    EXPECT_EQ(error_of([&] { fit(counts, {.topics = 3}, workers); }), "cancelled");
  }
}

}  // namespace
}  // namespace killick::test
