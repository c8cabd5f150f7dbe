#pragma once

#include <cstdint>
#include <vector>

#include "corpus/preparation.h"
#include "killick/passes.h"
#include "killick/workers.h"

namespace killick {

/// Runs passes over a shard, on all threads. The shard must outlive it.
class ShardRunner : public PassRunner {
 public:
  /// For the tables that threads add to on their own.
  static constexpr std::size_t kSpareTableBytes = std::size_t{256} << 20U;

  ShardRunner(const Shard& shard, Workers& workers) : shard_(shard), workers_(workers) {}

  [[nodiscard]] std::size_t vocabulary_size() const override { return shard_.folds_of_word.size(); }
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

  const Shard& shard_;
  Workers& workers_;
  std::vector<WordSums> spare_tables_;  // All zeros between passes.
};

// The form in which learn/update.cpp still asks for its one pass.
struct PassRequest : ExpectationRequest {
  explicit PassRequest(const std::vector<double>& tokens) { units = expectation_units(tokens); }
  Matrix& state = topics;
};
inline PassRequest expectation_request(const std::vector<double>& tokens) {
  return PassRequest(tokens);
}
struct PassResult : ExpectationResult {
  [[nodiscard]] double sum(std::size_t i) const {
    return topic_tokens[i - tables.size() - 1].value();
  }
};

}  // namespace killick
