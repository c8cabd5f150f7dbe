// Each pass of killick/passes.h as one plain loop over the documents. The tests hold every other
// runner to these bits. It shares with them only the arithmetic within one document.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "corpus/blocks.h"
#include "infer/completion.h"
#include "infer/document_solver.h"
#include "kernels/dispatch.h"
#include "kernels/views.h"
#include "killick/runners.h"
#include "learn/refine/prior.h"
#include "passes/word_rows.h"

namespace killick {
namespace {

struct WeightedDocument {
  kernels::Document entries;  // y
  double length;              // n
  double weight;              // ω
  double pair_weight;         // w
  std::size_t fold;
  std::uint64_t key;
};

void add_rounding_halves_to_even(double term, FixedSum& sum) {
  sum.steps += std::llrint(term * FixedSum::kStepsInOne);
}

class ReferenceRunner : public PassRunner {
 public:
  explicit ReferenceRunner(PreparedCorpus corpus) : corpus_(std::move(corpus)) {}

  [[nodiscard]] std::size_t vocabulary_size() const override { return corpus_.columns.size(); }

  void run(const TotalsRequest& request, TotalsResult& result) override {
    shape_result(request, vocabulary_size(), result);
    for_each_document(request.folds, [&](const WeightedDocument& document) {
      TotalsResult::Fold& sums = result.folds[document.fold];
      sums.documents.add(1);
      for (std::size_t i = 0; i < document.entries.size; ++i) {
        const std::uint32_t word = document.entries.words[i];
        const double count = document.entries.counts[i];
        sums.tokens[word].add(std::max(document.weight * count, 1 / FixedSum::kStepsInOne));
        sums.self_pairs[word].add(document.pair_weight * count * count);
        sums.repeats[word].add(document.pair_weight * count * std::max(count - 1, 0.0));
        sums.document_frequencies[word].add(1);
        if (count != std::floor(count)) sums.fractional_counts.add(1);
      }
    });
  }

  void run(const CooccurrenceRequest& request, CooccurrenceResult& result) override {
    shape_result(request, vocabulary_size(), result);
    for_each_document(request.folds, [&](const WeightedDocument& document) {
      Matrix projection(1, request.vectors.columns());  // yᵀ times the vectors.
      kernels::active().gather(document.entries, kernels::rows_of(request.vectors),
                               projection.data());
      auto rows = rows_in(result.product, request.units, document.pair_weight, document.key);
      rows.source = projection.data();
      kernels::active().scatter(document.entries, rows);  // Adds w y times the projection.
    });
  }

  void run(const ExpectationRequest& request, ExpectationResult& result) override {
    shape_result(request, vocabulary_size(), result);
    const double strength = std::accumulate(request.prior.begin(), request.prior.end(), 0.0);
    for_each_document(request.folds, [&](const WeightedDocument& document) {
      DocumentSolver solver(request.topics, request.prior, kRefinementSweeps);
      solver.solve(document.entries);
      solver.scatter(document.entries,
                     rows_in(result.counts, request.units, document.weight, document.key));
      const auto tables = solver.tables(document.entries);
      const auto tokens = solver.expected_counts();
      for (std::size_t j = 0; j < request.topics.columns(); ++j) {
        add_rounding_halves_to_even(tables[j], result.tables[j]);
        add_rounding_halves_to_even(document.weight * tokens[j], result.topic_tokens[j]);
      }
      result.exposure.add(exposure(document.length, strength));
    });
  }

  void run(const CompletionRequest& request, CompletionResult& result) override {
    for_each_document(request.folds, [&](const WeightedDocument& document) {
      Completer completer(request.topics, request.prior, kScoringSweeps);
      const Completion score = completer.complete(document.entries, document.key);
      result.log_likelihood.add(document.weight * score.log_likelihood);
      result.hidden_tokens.add(document.weight * score.hidden_tokens);
    });
  }

 private:
  template <class Visit>
  void for_each_document(FoldSet folds, Visit visit) const {
    const BlockStore& store = *corpus_.blocks;
    for (std::size_t number = 0; number < store.blocks.size(); ++number) {
      const std::size_t fold = store.fold_of_block[number];
      if (!has_fold(folds, fold)) continue;
      std::string buffer;
      FoldBlock block(vocabulary_size());
      block.unpack(store.blocks.get(number, buffer));
      for (std::size_t d = 0; d < block.counts.documents(); ++d) {
        const double length = block.lengths[d];
        // The kernels take the weight in single precision, so every sum does.
        const double weight = static_cast<float>(std::min(1.0, corpus_.length_cap / length));
        visit(WeightedDocument{.entries = kernels::document_of(block.counts, d),
                               .length = length,
                               .weight = weight,
                               .pair_weight = weight / (length - 1),
                               .fold = fold,
                               .key = block.keys[d]});
      }
    }
  }

  PreparedCorpus corpus_;
};

}  // namespace

std::unique_ptr<PassRunner> make_reference_runner(const PreparedCorpus& corpus) {
  return std::make_unique<ReferenceRunner>(corpus);
}

}  // namespace killick
