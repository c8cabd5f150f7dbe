// Runs passes over the blocks of one machine, on all its threads.
#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <mutex>
#include <numeric>
#include <utility>

#include "corpus/blocks.h"
#include "infer/completion.h"
#include "infer/document_solver.h"
#include "kernels/dispatch.h"
#include "kernels/views.h"
#include "killick/runners.h"
#include "learn/refine/prior.h"
#include "passes/messages.h"
#include "passes/word_rows.h"

namespace killick {
namespace {

// Two locks on one cache line would slow each other down.
struct alignas(128) TableLock {
  std::mutex mutex;
};

// The block that one thread has in hand.
class OpenBlock : public FoldBlock {
 public:
  OpenBlock(const BlockStore& store, double length_cap)
      : FoldBlock(store.folds_of_word.size()), store_(store), length_cap_(length_cap) {}

  void load(std::size_t number) { unpack(store_.blocks.get(number, buffer_)); }

  [[nodiscard]] double weight(std::size_t d) const {
    return static_cast<float>(std::min(1.0, length_cap_ / lengths[d]));
  }
  [[nodiscard]] double pair_weight(std::size_t d) const { return weight(d) / (lengths[d] - 1.0); }

 private:
  const BlockStore& store_;
  double length_cap_;
  std::string buffer_;
};

// The table to which one thread adds rows. Threads share a table, under its lock, when memory is
// short or a table of their own would cost more to merge than it saves.
struct ThreadTable {
  WordSums& sums;
  TableLock* lock;  // Null if the table is this thread's own.

  [[nodiscard]] std::unique_lock<std::mutex> hold() const {
    if (lock == nullptr) return {};
    return std::unique_lock(lock->mutex);
  }
};

// Adds factor · values to the sums, with halves rounded to even. No product may exceed `most`.
void add_scaled(std::span<const float> values, double factor, double most,
                std::vector<FixedSum>& sums) {
  const double steps = factor * FixedSum::kStepsInOne;
  if (most * FixedSum::kStepsInOne < 0x1p50) {
    kernels::active().add_steps(values.data(), values.size(), steps, &sums.front().steps);
    return;
  }
  for (std::size_t j = 0; j < values.size(); ++j) sums[j].steps += std::llrint(steps * values[j]);
}

// Each adder serves one thread for one pass. It adds a document's rows to the thread's table, and
// the rest of its terms to `sums`, which the runner collects at the end.

class CooccurrenceAdder {
 public:
  explicit CooccurrenceAdder(const CooccurrenceRequest& request)
      : request_(request), projection_(1, request.vectors.columns()) {}

  void add(const OpenBlock& block, std::size_t d, const ThreadTable& table) {
    const auto document = kernels::document_of(block.counts, d);
    kernels::active().gather(document, kernels::rows_of(request_.vectors), projection_.data());
    kernels::Scatter to = rows_in(table.sums, request_.units, block.pair_weight(d), block.keys[d]);
    to.source = projection_.data();
    const auto guard = table.hold();
    kernels::active().scatter(document, to);
  }

  CooccurrenceResult sums;

 private:
  const CooccurrenceRequest& request_;
  Matrix projection_;  // yᵀ times the vectors.
};

class ExpectationAdder {
 public:
  explicit ExpectationAdder(const ExpectationRequest& request)
      : request_(request),
        strength_(std::accumulate(request.prior.begin(), request.prior.end(), 0.0)),
        solver_(request.topics, request.prior, kRefinementSweeps) {
    sums.topic_tokens.resize(request.topics.columns());
    sums.tables.resize(request.topics.columns());
  }

  void add(const OpenBlock& block, std::size_t d, const ThreadTable& table) {
    const auto document = kernels::document_of(block.counts, d);
    const double length = block.lengths[d];
    if (d + 1 < block.keys.size()) {
      solver_.look_ahead(document, table.sums, kernels::document_of(block.counts, d + 1));
    }
    solver_.solve(document);
    {
      const auto guard = table.hold();
      solver_.scatter(document,
                      rows_in(table.sums, request_.units, block.weight(d), block.keys[d]));
    }
    add_scaled(solver_.tables(document), 1, length, sums.tables);
    add_scaled(solver_.expected_counts(), block.weight(d), length, sums.topic_tokens);
    sums.exposure.add(exposure(length, strength_));
  }

  ExpectationResult sums;

 private:
  const ExpectationRequest& request_;
  double strength_;
  DocumentSolver solver_;
};

class CompletionAdder {
 public:
  explicit CompletionAdder(const CompletionRequest& request)
      : completer_(request.topics, request.prior, kScoringSweeps) {}

  void add(const OpenBlock& block, std::size_t d, const ThreadTable& /*table*/) {
    const auto score = completer_.complete(kernels::document_of(block.counts, d), block.keys[d]);
    sums.log_likelihood.add(block.weight(d) * score.log_likelihood);
    sums.hidden_tokens.add(block.weight(d) * score.hidden_tokens);
  }

  CompletionResult sums;

 private:
  Completer completer_;
};

void add_totals(const OpenBlock& block, std::size_t d, TotalsResult::Fold& sums) {
  const auto document = kernels::document_of(block.counts, d);
  const double weight = block.weight(d);
  const double pair_weight = block.pair_weight(d);
  for (std::size_t i = 0; i < document.size; ++i) {
    const std::uint32_t word = document.words[i];
    const double count = document.counts[i];
    sums.tokens[word].steps += std::max<std::int64_t>(1, FixedSum::steps_in(weight * count));
    sums.self_pairs[word].add(pair_weight * count * count);
    if (count > 1) sums.repeats[word].add(pair_weight * count * (count - 1));
    sums.document_frequencies[word].add(1);
    if (count != static_cast<double>(static_cast<std::int64_t>(count))) {
      sums.fractional_counts.add(1);
    }
  }
}

class ThreadedRunner : public PassRunner {
 public:
  ThreadedRunner(const PreparedCorpus& corpus, Workers& workers)
      : store_(corpus.blocks), length_cap_(corpus.length_cap), workers_(workers) {}

  [[nodiscard]] std::size_t vocabulary_size() const override {
    return store_->folds_of_word.size();
  }
  void run(const TotalsRequest& request, TotalsResult& result) override;
  void run(const CooccurrenceRequest& request, CooccurrenceResult& result) override;
  void run(const ExpectationRequest& request, ExpectationResult& result) override;
  void run(const CompletionRequest& request, CompletionResult& result) override;

 private:
  [[nodiscard]] std::vector<std::size_t> blocks_of(FoldSet folds) const;
  template <class Adder, class Request, class Result>
  void add_over_documents(const Request& request, WordSums& by_word, Result& result);
  [[nodiscard]] std::size_t spare_tables_for(const WordSums& by_word, std::size_t blocks) const;
  void merge(std::vector<WordSums>& spares, FoldSet folds, WordSums& by_word);

  std::shared_ptr<const BlockStore> store_;
  double length_cap_;
  Workers& workers_;
  std::vector<WordSums> spare_tables_;  // All zeros between passes.
};

std::vector<std::size_t> ThreadedRunner::blocks_of(FoldSet folds) const {
  std::vector<std::size_t> blocks;
  for (std::size_t block = 0; block < store_->fold_of_block.size(); ++block) {
    if (has_fold(folds, store_->fold_of_block[block])) blocks.push_back(block);
  }
  return blocks;
}

std::size_t ThreadedRunner::spare_tables_for(const WordSums& by_word, std::size_t blocks) const {
  const std::size_t bytes = by_word.rows() * by_word.stride() * sizeof(std::uint32_t);
  if (bytes == 0) return 0;
  const std::size_t affordable = kRunnerSpareBytes / bytes;
  const std::size_t worthwhile = 1 + (blocks * store_->block_entries / by_word.rows());
  // With long rows a document takes far longer to solve than to add, so a lock is seldom held.
  constexpr std::size_t kColumnsForEachSharer = 256;
  const std::size_t sharers = 1 + (by_word.columns() / kColumnsForEachSharer);
  return std::min({(workers_.size() - 1) / sharers, affordable, worthwhile});
}

// Leaves the spare tables all zeros.
void ThreadedRunner::merge(std::vector<WordSums>& spares, FoldSet folds, WordSums& by_word) {
  constexpr std::size_t kGrain = 1024;
  const std::size_t stride = by_word.stride();
  workers_.for_ranges(by_word.rows(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (WordSums& spare : spares) {
      for (std::size_t word = begin; word < end; ++word) {
        if ((store_->folds_of_word[word] & folds) == 0) continue;
        std::uint32_t* sum = by_word.data(word);
        std::uint32_t* part = spare.data(word);
        std::transform(part, part + stride, sum, sum, std::plus{});
        std::fill_n(part, stride, 0U);
      }
    }
  });
}

template <class Adder, class Request, class Result>
void ThreadedRunner::add_over_documents(const Request& request, WordSums& by_word, Result& result) {
  shape_result(request, vocabulary_size(), result);
  const auto blocks = blocks_of(request.folds);
  // Held here, the tables are dropped along with their partial sums if the pass is cancelled.
  auto spares = std::exchange(spare_tables_, {});
  spares.resize(spare_tables_for(by_word, blocks.size()));
  for (WordSums& spare : spares) spare.reshape(by_word.rows(), by_word.columns());
  std::vector<TableLock> locks(spares.size() + 1);

  struct Thread {
    Thread(const Request& request, const BlockStore& store, double length_cap)
        : adder(request), block(store, length_cap) {}
    Adder adder;
    OpenBlock block;
  };
  std::vector<std::unique_ptr<Thread>> threads(workers_.size());
  workers_.for_each(blocks.size(), [&](std::size_t task, std::size_t worker) {
    if (!threads[worker]) {
      threads[worker] = std::make_unique<Thread>(request, *store_, length_cap_);
    }
    const std::size_t slot = worker % locks.size();
    const ThreadTable table{.sums = slot == 0 ? by_word : spares[slot - 1],
                            .lock = locks.size() < workers_.size() ? &locks[slot] : nullptr};
    Thread& thread = *threads[worker];
    thread.block.load(blocks[task]);
    for (std::size_t d = 0; d < thread.block.keys.size(); ++d) {
      thread.adder.add(thread.block, d, table);
    }
  });

  for (const auto& thread : threads) {
    if (thread) parts_of(result).add_sums(parts_of(thread->adder.sums));
  }
  merge(spares, request.folds, by_word);
  spare_tables_ = std::move(spares);
}

void ThreadedRunner::run(const TotalsRequest& request, TotalsResult& result) {
  shape_result(request, vocabulary_size(), result);
  workers_.for_each(kFolds, [&](std::size_t fold, std::size_t) {
    OpenBlock block(*store_, length_cap_);
    TotalsResult::Fold& sums = result.folds[fold];
    for (const auto number : blocks_of(request.folds & only_fold(fold))) {
      block.load(number);
      sums.documents.add(static_cast<double>(block.keys.size()));
      for (std::size_t d = 0; d < block.keys.size(); ++d) add_totals(block, d, sums);
    }
  });
}

void ThreadedRunner::run(const CooccurrenceRequest& request, CooccurrenceResult& result) {
  add_over_documents<CooccurrenceAdder>(request, result.product, result);
}

void ThreadedRunner::run(const ExpectationRequest& request, ExpectationResult& result) {
  add_over_documents<ExpectationAdder>(request, result.counts, result);
}

void ThreadedRunner::run(const CompletionRequest& request, CompletionResult& result) {
  WordSums no_table;
  add_over_documents<CompletionAdder>(request, no_table, result);
}

}  // namespace

std::unique_ptr<PassRunner> make_runner(const PreparedCorpus& corpus, Workers& workers) {
  return std::make_unique<ThreadedRunner>(corpus, workers);
}

}  // namespace killick
