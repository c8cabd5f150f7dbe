#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "killick/workers.h"

namespace killick {

/// Runs make(task, worker) on all threads, and take(task, what it made) in order, one at a time but
/// on any thread. Only a few results exist at a time.
template <class Make, class Take>
void in_order(Workers& workers, std::size_t tasks, Make make, Take take) {
  if (tasks == 1) {
    // It is then done on the calling thread, and starts no other.
    workers.for_each(1,
                     [&](std::size_t task, std::size_t worker) { take(task, make(task, worker)); });
    return;
  }
  const std::size_t wave = 8 * std::min<std::size_t>(workers.size(), 8);
  std::vector<decltype(make(tasks, tasks))> making;
  auto made = making;
  for (std::size_t first = 0; first < tasks || !made.empty(); first += made.size()) {
    making.resize(std::min(wave, tasks - first));
    // One wave is taken while the next is made.
    workers.for_each(making.size() + 1, [&](std::size_t task, std::size_t worker) {
      if (task > 0) making[task - 1] = make(first + task - 1, worker);
      for (std::size_t i = 0; task == 0 && i < made.size(); ++i)
        take(first - made.size() + i, std::move(made[i]));
    });
    std::swap(made, making);
  }
}

}  // namespace killick
