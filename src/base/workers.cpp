#include "killick/workers.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "killick/error.h"
#include "killick/machine.h"

namespace killick {
namespace {

using Clock = std::chrono::steady_clock;

// A fit is thousands of short parallel steps, and waking a sleeping thread takes as long as one.
constexpr auto kSpinTime = std::chrono::microseconds(500);
// Often enough for a smooth bar and a prompt Ctrl-C, and too seldom to cost anything.
constexpr auto kReportInterval = std::chrono::milliseconds(50);

struct Job {
  const std::function<void(std::size_t, std::size_t)>* body = nullptr;
  std::size_t tasks = 0;
  std::atomic<std::size_t> claimed = 0;
  std::atomic<std::size_t> finished = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
};

}  // namespace

struct Workers::Pool {
  std::size_t size = 1;
  std::vector<std::thread> threads;  // They start with the first job that has work for them.
  std::mutex mutex;
  std::condition_variable changed;
  std::shared_ptr<Job> job;  // Null after a new generation means that the pool is closing.
  std::atomic<std::size_t> generation = 0;

  ProgressCallback progress;
  std::string stage;
  double fraction = 0;
  Clock::time_point last_report;

  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    if (!threads.empty()) publish(nullptr);
    for (auto& thread : threads) thread.join();
  }

  void publish(std::shared_ptr<Job> next) {
    {
      const std::scoped_lock lock(mutex);
      job = std::move(next);
      ++generation;
    }
    changed.notify_all();
  }

  template <class Condition>
  void await(Condition ready) {
    const auto give_up = Clock::now() + kSpinTime;
    while (!ready()) {
      if (Clock::now() > give_up) {
        std::unique_lock lock(mutex);
        changed.wait(lock, ready);
        return;
      }
      std::this_thread::yield();
    }
  }

  void report_if_due() {
    if (!progress || Clock::now() - last_report < kReportInterval) return;
    last_report = Clock::now();
    progress(stage, fraction);
  }

  void take_tasks(Job& current, std::size_t worker) {
    for (std::size_t task = current.claimed++; task < current.tasks; task = current.claimed++) {
      try {
        if (worker == 0 && !current.failed) report_if_due();
        if (!current.failed) (*current.body)(task, worker);
      } catch (...) {
        if (!current.failed.exchange(true)) current.failure = std::current_exception();
      }
      if (++current.finished == current.tasks && worker != 0) {
        const std::scoped_lock lock(mutex);
        changed.notify_all();
      }
    }
  }

  void serve(std::size_t worker) {
    for (std::size_t seen = 0;;) {
      await([&] { return generation != seen; });
      std::shared_ptr<Job> current;
      {
        const std::scoped_lock lock(mutex);
        current = job;
        seen = generation;
      }
      if (!current) return;
      take_tasks(*current, worker);
    }
  }
};

Workers::Workers(std::size_t threads, ProgressCallback progress) : pool_(std::make_unique<Pool>()) {
  if (threads > kMaxThreads) {
    throw Error(ErrorCode::kInvalidOption,
                "the number of threads is limited to " + std::to_string(kMaxThreads), "threads");
  }
  if (threads == 0) threads = std::min(usable_processors(), kMaxThreads);
  pool_->progress = std::move(progress);
  pool_->size = threads;
}

Workers::~Workers() = default;

std::size_t Workers::size() const { return pool_->size; }

void Workers::for_each(std::size_t tasks,
                       const std::function<void(std::size_t, std::size_t)>& body) {
  if (tasks <= 1 || size() == 1) {
    for (std::size_t task = 0; task < tasks; ++task) {
      pool_->report_if_due();
      body(task, 0);
    }
    return;
  }
  for (std::size_t worker = pool_->threads.size() + 1; worker < size(); ++worker) {
    pool_->threads.emplace_back(&Pool::serve, pool_.get(), worker);
  }
  const auto job = std::make_shared<Job>();
  job->body = &body;
  job->tasks = tasks;
  pool_->publish(job);
  pool_->take_tasks(*job, 0);
  pool_->await([&] { return job->finished == tasks; });
  if (const auto failure = std::exchange(job->failure, nullptr)) std::rethrow_exception(failure);
}

void Workers::for_ranges(std::size_t count, std::size_t grain,
                         const std::function<void(std::size_t, std::size_t, std::size_t)>& body) {
  for_each((count + grain - 1) / grain, [&](std::size_t task, std::size_t worker) {
    body(task * grain, std::min(count, (task + 1) * grain), worker);
  });
}

void Workers::poll() { pool_->report_if_due(); }

Workers::Stage::Stage(Workers& workers, std::string_view name, double fraction)
    : workers_(workers), name_(name), fraction_(fraction), outer_(workers.stage_) {
  workers.report(name, fraction);
  workers.stage_ = this;
}

Workers::Stage::~Stage() { workers_.stage_ = outer_; }

void Workers::report(std::string_view stage, double fraction) {
  if (stage_ != nullptr) {
    stage = stage_->name_;
    fraction = stage_->fraction_;
  }
  if (stage != pool_->stage) {
    pool_->stage = stage;
    pool_->last_report = {};
  }
  pool_->fraction = std::clamp(fraction, 0.0, 1.0);
  pool_->report_if_due();
}

}  // namespace killick
