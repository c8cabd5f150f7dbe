#include "killick/infer.h"

#include <algorithm>

#include "infer/document_solver.h"

namespace killick {

std::string_view status_name(Status status) {
  if (status == Status::kOk) return "ok";
  return status == Status::kEmpty ? "empty" : "no_known_words";
}

Inference infer(const Model& model, const Counts& counts, Workers& workers) {
  model.check_columns(counts.vocabulary_size());
  const std::size_t documents = counts.documents();
  Inference result{.proportions = Table<double>(documents, model.topic_count()),
                   .tokens = std::vector<double>(documents),
                   .status = std::vector<Status>(documents)};
  workers.for_ranges(documents, 64, [&](std::size_t begin, std::size_t end, std::size_t worker) {
    if (worker == 0) {
      workers.report("inferring", static_cast<double>(begin) / static_cast<double>(documents));
    }
    DocumentSolver solver(model.topics, model.prior, kInferenceSweeps);
    DocumentBuffer known;
    for (std::size_t d = begin; d < end; ++d) {
      const auto words = counts.words(d);
      known.clear();
      for (std::size_t i = 0; i < words.size(); ++i) {
        if (!solver.knows(words[i])) continue;
        known.add(words[i], counts.counts(d)[i]);
        result.tokens[d] += counts.counts(d)[i];
      }
      if (known.view().size == 0) {
        result.status[d] = words.empty() ? Status::kEmpty : Status::kNoKnownWords;
        std::ranges::copy(model.shares, result.proportions.data(d));
      } else {
        solver.solve(known.view());
        solver.proportions(result.proportions.row(d));
      }
    }
  });
  return result;
}

Inference infer(const Model& model, const TextCorpus& corpus, Workers& workers) {
  Inference result = infer(model, corpus.counts, workers);
  for (std::size_t d = 0; d < result.status.size(); ++d) {
    if (result.status[d] == Status::kEmpty && !corpus.blank.at(d)) {
      result.status[d] = Status::kNoKnownWords;
    }
  }
  return result;
}

}  // namespace killick
