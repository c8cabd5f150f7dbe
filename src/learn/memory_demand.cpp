#include "learn/memory_demand.h"

#include <algorithm>
#include <cmath>

#include "killick/runners.h"
#include "learn/plan.h"
#include "learn/refine/fold_table.h"

namespace killick {
namespace {

// The eigensolver's blocks have rows of one cache line for each fold of a round.
constexpr double kBlockRowBytes = 64;

// Allowances for all that is not a table of words × topics.
constexpr double kBytesPerWord = 600;
constexpr double kBytesPerColumn = 150;
constexpr double kBytesPerPairOfTopics = 200;
constexpr double kBytesPerPairOfSpreadTopics = 24;  // R, a copy, and its factors.
constexpr double kBytesPerThread = 1e6;
constexpr double kRowsPerDocumentEntry = 1.25;
constexpr double kAllocatorsWaste = 1.05;

double number(std::size_t count) { return static_cast<double>(count); }

}  // namespace

Demand memory_demand(const FitOptions& options, std::size_t columns, std::size_t threads,
                     std::size_t extra) {
  return [=](std::size_t words, std::size_t most_entries) {
    const std::size_t background =
        options.topics <= options.tuning.max_topics_for_background ? 1 : 0;
    const double row = number(Matrix::padded(options.topics + background) * sizeof(float));
    const double table = number(words) * row;
    const double block = number(words * options.folds_per_round) * kBlockRowBytes;

    // The folds, and then their sum, the start, a request and its result.
    const double fold = number(words * FoldTable::most_bytes_per_word(options.topics + background));
    const double refining =
        (number(kFolds / options.folds_per_round) * fold) + (number(4 + background) * table);
    // The ceilings and the head starts, and the start with those.
    const double steering = options.themes.empty() ? 0 : 3 * table;
    // Two subspaces and a basis, unless a plain fit has so many topics that they are only spread.
    const bool spread = options.refine && extra == 0 && options.topics > kMostSolvedTopics;
    const double solving = ((spread ? 2 : 6) * table) + (13 * block);
    const double spares = table > number(kRunnerSpareBytes)
                              ? 0
                              : std::min(number(threads - 1) * table, number(kRunnerSpareBytes));
    const double learning =
        std::max(refining + steering, solving) + spares + (number(extra) * table);
    // Spread topics have no table of topics × topics until refinement has freed its own.
    const double pairs = std::pow(number(options.topics), 2);
    const double saving =
        (4 * number(columns) * row) + (spread ? kBytesPerPairOfSpreadTopics * pairs : 0);

    const double of_words = (number(words) * kBytesPerWord) + (number(columns) * kBytesPerColumn);
    const double of_topics = spread ? 0 : kBytesPerPairOfTopics * pairs;
    const double of_thread = (kRowsPerDocumentEntry * number(most_entries) * row) + kBytesPerThread;
    const double of_threads = number(threads) * of_thread;
    return kAllocatorsWaste * (std::max(learning, saving) + of_words + of_topics + of_threads);
  };
}

}  // namespace killick
