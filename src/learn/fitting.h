// The steps of a fit that are the same wherever the documents lie.
#pragma once

#include <string>
#include <vector>

#include "corpus/preparation.h"
#include "killick/fit.h"
#include "killick/passes.h"

namespace killick {

Model fit_prepared(PassRunner& corpus, const Preparation& preparation,
                   const std::vector<std::string>& vocabulary, const Options& options,
                   Workers& workers);

}  // namespace killick
