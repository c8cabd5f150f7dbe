#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

#include "killick/machine.h"

namespace killick {

/// Hears how far a stage of the work has come, as a fraction from 0 to 1. It is called many times a
/// second, always on the thread that started the work, and cancels the work by throwing.
using ProgressCallback = std::function<void(std::string_view stage, double fraction)>;

/// The threads that a job runs on and the listener that follows it. No result depends on the number
/// of threads. One object serves one calling thread at a time and does not survive a fork.
class Workers {
 public:
  static constexpr std::size_t kMaxThreads = 1024;

  /// Zero threads means one for each usable processor.
  explicit Workers(std::size_t threads = 0, ProgressCallback progress = {});
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  [[nodiscard]] std::size_t size() const;

  /// Runs body(task, worker) for each task below the count. No two bodies run at once with the same
  /// worker, which is below size(). The first exception drops the remaining tasks and is rethrown.
  void for_each(std::size_t tasks, const std::function<void(std::size_t, std::size_t)>& body);

  /// Runs body(begin, end, worker) over [0, count) in ranges of `grain`.
  void for_ranges(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t, std::size_t)>& body);

  void report(std::string_view stage, double fraction);

  /// Repeats the latest report if one is due, which lets the listener cancel.
  void poll();

  /// While it lives, every report is this one, so that a step of a long job cannot seem to end it.
  class Stage {
   public:
    Stage(Workers& workers, std::string_view name, double fraction);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage();

   private:
    friend Workers;
    Workers& workers_;
    std::string_view name_;
    double fraction_;
    const Stage* outer_;
  };

 private:
  struct Pool;
  std::unique_ptr<Pool> pool_;
  const Stage* stage_ = nullptr;
};

}  // namespace killick
