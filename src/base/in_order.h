#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "killick/workers.h"

namespace killick {

/// Runs make(task, worker) on all threads, and take(task, what it made) in order on this one. Only
/// a few results exist at a time.
template <class Make, class Take>
void in_order(Workers& workers, std::size_t tasks, Make make, Take take) {
  const std::size_t wave = 16 * std::min<std::size_t>(workers.size(), 8);
  std::vector<decltype(make(tasks, tasks))> made;
  for (std::size_t first = 0; first < tasks; first += wave) {
    made.resize(std::min(wave, tasks - first));
    workers.for_each(made.size(),
                     [&](std::size_t i, std::size_t worker) { made[i] = make(first + i, worker); });
    for (std::size_t i = 0; i < made.size(); ++i) take(first + i, std::move(made[i]));
  }
}

}  // namespace killick
