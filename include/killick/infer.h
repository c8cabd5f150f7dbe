#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "killick/counts.h"
#include "killick/model.h"
#include "killick/table.h"
#include "killick/text.h"
#include "killick/workers.h"

namespace killick {

enum class Status : std::uint8_t { kOk, kEmpty, kNoKnownWords };

/// "ok", "empty" or "no_known_words".
std::string_view status_name(Status status);

/// One row for each document, in order. A row depends on its document and the model alone.
struct Inference {
  /// Rows sum to 1. A document whose status is not kOk gets the model's shares.
  Table<double> proportions;
  std::vector<double> tokens;  // Of words that the model knows.
  std::vector<Status> status;
};

/// Throws Error unless the counts have the model's columns.
Inference infer(const Model& model, const Counts& counts, Workers& workers);

/// The corpus comes from TextCounter::count_known with the model's vocabulary, or is the one
/// fitted.
Inference infer(const Model& model, const TextCorpus& corpus, Workers& workers);

}  // namespace killick
