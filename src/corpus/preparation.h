// The two halves of a preparation (killick/preparation.h), which a cluster takes one at a time.
#pragma once

#include <vector>

#include "corpus/blocks.h"
#include "corpus/duplicates.h"
#include "killick/preparation.h"

namespace killick {

/// Sets the columns and the number of documents. Throws Error if there is nothing to learn from.
Preparation begin_preparation(const CorpusSummary& summary,
                              const std::vector<bool>& kept_columns = {});

/// Sets the rest, once every document is in a block.
void finish_preparation(const CountedDocuments& counted, Preparation& preparation);

}  // namespace killick
