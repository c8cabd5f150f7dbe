#include "passes/shard_runner.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/random.h"
#include "infer/completion.h"
#include "infer/document_solver.h"
#include "kernels/dispatch.h"
#include "kernels/views.h"
#include "learn/refine/prior.h"
#include "passes/word_totals.h"

namespace killick {
namespace {

// Two locks on one cache line would slow each other down.
struct alignas(128) TableLock {
  std::mutex mutex;
};

std::int64_t fixed(double value) {
  return static_cast<std::int64_t>((value * PassResult::kSumUnit) + std::copysign(0.5, value));
}

}  // namespace

/// The block that one thread has in hand.
class ShardRunner::Block : public FoldPart {
 public:
  explicit Block(const Shard& shard) : shard_(shard) {
    counts = Counts(shard.folds_of_word.size());
  }

  void load(std::size_t number) { unpack(shard_.blocks.get(number, buffer_)); }

  [[nodiscard]] double weight(std::size_t d) const {
    return static_cast<float>(std::min(1.0, shard_.giant_length / lengths[d]));
  }
  [[nodiscard]] double pair_weight(std::size_t d) const { return weight(d) / (lengths[d] - 1.0); }

 private:
  const Shard& shard_;
  std::string buffer_;
};

/// Where one thread adds its terms. Threads share a table, under its lock, when memory is short or
/// a table of their own would cost more to merge than it saves.
class ShardRunner::Accumulator {
 public:
  Accumulator(const PassRequest& request, Table<std::uint32_t>& table, TableLock* lock,
              std::size_t sum_count)
      : sums(sum_count), units_(request.units.data()), table_(table), lock_(lock) {}

  /// Calls scatter(where and how the document's rows are to be added).
  template <class Scatter>
  void add_rows(const FoldPart& part, std::size_t d, double factor, Scatter scatter) {
    std::unique_lock<std::mutex> guard;
    if (lock_ != nullptr) guard = std::unique_lock(lock_->mutex);
    scatter({.source = nullptr,
             .source_stride = 0,
             .columns = table_.columns(),
             .units = units_,
             .factor = static_cast<float>(factor),
             .dither = static_cast<float>(part.keys[d] >> 41U) * 0x1p-23F,
             .target = table_.data(),
             .target_stride = table_.stride()});
  }

  /// Adds factor · values to the sums from `first` on. No product may exceed `most`.
  void add_sums(std::size_t first, std::span<const float> values, double factor, double most) {
    // Added to this, a small number has its fixed-point form in the low bits, with no conversion.
    constexpr double kShift = 0x1.8p52 / PassResult::kSumUnit;
    std::int64_t* to = &sums[first];
    if (most >= kShift / 4) {
      for (const float x : values) *to++ += fixed(factor * x);
      return;
    }
    for (const float x : values) {
      *to++ +=
          std::bit_cast<std::int64_t>((factor * x) + kShift) - std::bit_cast<std::int64_t>(kShift);
    }
  }

  std::vector<std::int64_t> sums;

 private:
  const float* units_;
  Table<std::uint32_t>& table_;
  TableLock* lock_;  // Null if the table is this thread's own.
};

std::vector<std::size_t> ShardRunner::blocks_of(FoldSet folds) const {
  std::vector<std::size_t> blocks;
  for (std::size_t block = 0; block < shard_.fold_of_block.size(); ++block) {
    if (has_fold(folds, shard_.fold_of_block[block])) blocks.push_back(block);
  }
  return blocks;
}

void ShardRunner::add_totals(FoldSet folds, PassResult& result) {
  const std::size_t fold_size = FoldTotals::sums_in_a_fold(vocabulary_size());
  result.sums.resize(kFolds * fold_size);
  workers_.for_each(kFolds, [&](std::size_t fold, std::size_t) {
    Block part(shard_);
    std::int64_t* sums = &result.sums[fold * fold_size];
    for (const auto block : blocks_of(folds & only_fold(fold))) {
      part.load(block);
      for (std::size_t d = 0; d < part.counts.documents(); ++d) {
        sums[0] += fixed(1);
        const auto document = kernels::document_of(part.counts, d);
        const double weight = part.pair_weight(d);
        const double token_weight = part.weight(d);
        for (std::size_t i = 0; i < document.size; ++i) {
          const double count = document.counts[i];
          std::int64_t* of_word = sums + 2 + (FoldTotals::kSumsOfAWord * document.words[i]);
          of_word[0] += std::max<std::int64_t>(1, fixed(token_weight * count));
          of_word[1] += fixed(weight * count * count);
          if (count > 1) of_word[2] += fixed(weight * count * (count - 1));
          of_word[3] += fixed(1);
          if (count != static_cast<double>(static_cast<std::int64_t>(count))) sums[1] += fixed(1);
        }
      }
    }
  });
}

// make_visitor() gives a thread its own visit(part, document, accumulator).
template <class MakeVisitor>
void ShardRunner::add_over_documents(const PassRequest& request, std::size_t columns,
                                     std::size_t sums, PassResult& result,
                                     MakeVisitor make_visitor) {
  const auto blocks = blocks_of(request.folds);
  const std::size_t words = columns > 0 ? vocabulary_size() : 0;
  result.by_word.reshape(words, columns);
  result.sums.resize(sums);

  std::size_t spares = 0;
  if (words > 0) {
    const std::size_t affordable = kSpareTableBytes / (words * result.by_word.stride() * 4);
    const std::size_t worthwhile = 1 + (blocks.size() * shard_.block_entries / words);
    spares = std::min({workers_.size() - 1, affordable, worthwhile});
  }
  // Held here, the tables are dropped along with their partial sums if the pass is cancelled.
  auto tables = std::exchange(spare_tables_, {});
  tables.resize(spares);
  for (auto& table : tables) table.reshape(words, columns);
  std::vector<TableLock> locks(spares + 1);

  using Thread = std::tuple<Accumulator, Block, decltype(make_visitor())>;
  std::vector<std::unique_ptr<Thread>> threads(workers_.size());
  workers_.for_each(blocks.size(), [&](std::size_t task, std::size_t worker) {
    if (!threads[worker]) {
      const std::size_t slot = worker % locks.size();
      auto& table = slot == 0 ? result.by_word : tables[slot - 1];
      TableLock* lock = locks.size() < workers_.size() ? &locks[slot] : nullptr;
      threads[worker] = std::make_unique<Thread>(Accumulator(request, table, lock, sums),
                                                 Block(shard_), make_visitor());
    }
    auto& [accumulator, part, visit] = *threads[worker];
    part.load(blocks[task]);
    for (std::size_t d = 0; d < part.keys.size(); ++d) visit(part, d, accumulator);
  });

  for (const auto& thread : threads) {
    if (!thread) continue;
    std::ranges::transform(result.sums, get<0>(*thread).sums, result.sums.begin(), std::plus{});
  }
  workers_.for_ranges(words, 1024, [&](std::size_t begin, std::size_t end, std::size_t) {
    const std::size_t stride = result.by_word.stride();
    for (auto& table : tables) {
      for (std::size_t word = begin; word < end; ++word) {
        if ((shard_.folds_of_word[word] & request.folds) == 0) continue;
        std::uint32_t* sum = result.by_word.data(word);
        std::uint32_t* part = table.data(word);
        std::transform(part, part + stride, sum, sum, std::plus{});
        std::fill_n(part, stride, 0U);
      }
    }
  });
  spare_tables_ = std::move(tables);
}

void ShardRunner::run(const PassRequest& request, PassResult& result) {
  const Matrix& state = request.state;
  const std::size_t k = state.columns();
  switch (request.kind) {
    case PassKind::kTotals:
      add_totals(request.folds, result);
      return;
    case PassKind::kCooccurrence:
      add_over_documents(request, k, 0, result, [&] {
        return [&, sum = Matrix(1, k)](const Block& part, std::size_t d, Accumulator& out) mutable {
          const auto document = kernels::document_of(part.counts, d);
          kernels::active().gather(document, kernels::rows_of(state), sum.data());
          out.add_rows(part, d, part.pair_weight(d), [&](kernels::Scatter to) {
            to.source = sum.data();
            kernels::active().scatter(document, to);
          });
        };
      });
      return;
    case PassKind::kExpectation:
      add_over_documents(request, k, (2 * k) + 1, result, [&] {
        return [k, strength = std::accumulate(request.prior.begin(), request.prior.end(), 0.0),
                solver = DocumentSolver(state, request.prior, kRefinementSweeps)](
                   const Block& part, std::size_t d, Accumulator& out) mutable {
          const auto document = kernels::document_of(part.counts, d);
          solver.solve(document);
          out.add_rows(part, d, part.weight(d),
                       [&](const kernels::Scatter& to) { solver.scatter(document, to); });
          out.add_sums(0, solver.tables(document), 1, part.lengths[d]);
          out.add_sums(k + 1, solver.expected_counts(), part.weight(d), part.lengths[d]);
          out.sums[k] += fixed(exposure(part.lengths[d], strength));
        };
      });
      return;
    case PassKind::kCompletion:
      add_over_documents(request, 0, 2, result, [&] {
        return [completer = Completer(state, request.prior, kRefinementSweeps)](
                   const Block& part, std::size_t d, Accumulator& out) mutable {
          const auto score = completer.complete(kernels::document_of(part.counts, d), part.keys[d]);
          out.sums[0] += fixed(part.weight(d) * score.log_likelihood);
          out.sums[1] += fixed(part.weight(d) * score.hidden_tokens);
        };
      });
      return;
  }
}

}  // namespace killick
