#pragma once

#include <cstdint>
#include <vector>

#include "corpus/preparation.h"
#include "killick/workers.h"
#include "passes/passes.h"

namespace killick {

/// Runs passes over a shard, on all threads. The shard must outlive it.
class ShardRunner : public PassRunner {
 public:
  /// For the tables that threads add to on their own.
  static constexpr std::size_t kSpareTableBytes = std::size_t{256} << 20U;

  ShardRunner(const Shard& shard, Workers& workers) : shard_(shard), workers_(workers) {}

  [[nodiscard]] std::size_t vocabulary_size() const override { return shard_.folds_of_word.size(); }
  void run(const PassRequest& request, PassResult& result) override;

 private:
  class Block;
  class Accumulator;

  [[nodiscard]] std::vector<std::size_t> blocks_of(FoldSet folds) const;
  void add_totals(FoldSet folds, PassResult& result);
  template <class MakeVisitor>
  void add_over_documents(const PassRequest& request, std::size_t columns, std::size_t sums,
                          PassResult& result, MakeVisitor make_visitor);

  const Shard& shard_;
  Workers& workers_;
  std::vector<Table<std::uint32_t>> spare_tables_;  // All zeros between passes.
};

}  // namespace killick
