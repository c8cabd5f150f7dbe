// The runners for documents that are on this machine, and the fit that works with any runner.
// remote.h has the runner for documents that are spread over a cluster.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "killick/fit.h"
#include "killick/passes.h"
#include "killick/preparation.h"
#include "killick/workers.h"

namespace killick {

/// The runner that every local job uses. It runs on all the workers, which must outlive it.
std::unique_ptr<PassRunner> make_runner(const PreparedCorpus& corpus, Workers& workers);

/// Each of that runner's threads adds its sums to a table of its own. Those tables together take
/// at most this much memory.
constexpr std::size_t kRunnerSpareBytes = std::size_t{256} << 20U;

/// A slow runner of plain loops, which defines each pass. Every other runner gives the same bits.
std::unique_ptr<PassRunner> make_reference_runner(const PreparedCorpus& corpus);

/// Like fit(), with the passes carried out by any runner over the documents that were prepared.
Model fit_prepared(PassRunner& runner, const Preparation& preparation,
                   const std::vector<std::string>& vocabulary, const FitOptions& options,
                   Workers& workers);

}  // namespace killick
