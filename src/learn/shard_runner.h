#pragma once

#include <cstdint>
#include <vector>

#include "corpus/preparation.h"
#include "killick/workers.h"
#include "learn/passes.h"

namespace killick {

/// Runs passes over a shard in memory, on all threads. The shard must outlive it.
class ShardRunner : public PassRunner {
 public:
  ShardRunner(const Shard& shard, Workers& workers);

  [[nodiscard]] std::size_t vocabulary_size() const override { return folds_of_word_.size(); }
  void run(const PassRequest& request, PassResult& result) override;

 private:
  /// Consecutive documents of one fold: one task for a thread.
  struct Batch {
    std::size_t fold;
    std::size_t begin;
    std::size_t end;
  };
  class Accumulator;

  void add_totals(FoldSet folds, PassResult& result);
  template <class MakeVisitor>
  void add_over_documents(const PassRequest& request, std::size_t columns, std::size_t sums,
                          PassResult& result, MakeVisitor make_visitor);

  const Shard& shard_;
  Workers& workers_;
  std::vector<Batch> batches_;
  std::vector<std::uint8_t> folds_of_word_;
  std::vector<Table<std::uint32_t>> spare_tables_;  // All zeros between passes.
};

}  // namespace killick
