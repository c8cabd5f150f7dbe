// Builds count matrices in parallel.
#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "killick/counts.h"
#include "killick/workers.h"

namespace killick {

/// Counts one document at a time, in time that does not depend on the size of the vocabulary.
class Tally {
 public:
  explicit Tally(std::size_t vocabulary_size) : times_(vocabulary_size) {}

  void add(std::uint32_t word, std::uint32_t times) {
    if (times_[word] == 0) words_.push_back(word);
    times_[word] += times;
  }

  void move_to(Counts& counts) {
    std::ranges::sort(words_);
    values_.clear();
    for (const auto word : words_)
      values_.push_back(static_cast<float>(std::exchange(times_[word], 0)));
    counts.add_document(words_, values_);
    words_.clear();
  }

 private:
  std::vector<std::uint32_t> times_;
  std::vector<std::uint32_t> words_;
  std::vector<float> values_;
};

/// Builds a matrix from parts that are made in parallel, by fill(part, tally, counts).
template <class Fill>
Counts count_in_parts(std::size_t count, std::size_t vocabulary_size, Workers& workers, Fill fill) {
  std::vector<Counts> parts(count, Counts(vocabulary_size));
  std::vector<std::unique_ptr<Tally>> tallies(workers.size());
  workers.for_each(count, [&](std::size_t part, std::size_t worker) {
    if (!tallies[worker]) tallies[worker] = std::make_unique<Tally>(vocabulary_size);
    fill(part, *tallies[worker], parts[part]);
  });
  Counts whole(vocabulary_size);
  whole.reserve(std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus{},
                                      [](const Counts& part) { return part.entries(); }));
  for (Counts& part : parts) whole.append(std::exchange(part, Counts()));
  return whole;
}

}  // namespace killick
