// The steps of a fit that are the same wherever the documents lie.
#pragma once

#include <string>
#include <vector>

#include "corpus/preparation.h"
#include "killick/fit.h"
#include "killick/passes.h"

namespace killick {

/// What learning with these options takes, if the caller holds `extra` more tables of words ×
/// topics all along.
Demand memory_demand(const FitOptions& options, std::size_t columns, std::size_t threads,
                     std::size_t extra = 0);

Model fit_prepared(PassRunner& corpus, const Preparation& preparation,
                   const std::vector<std::string>& vocabulary, const FitOptions& options,
                   Workers& workers);

}  // namespace killick
