// Finds the phrases of killick/phrases.h. Runs of n words are counted only where both of their
// runs of n − 1 words are in enough documents.
#pragma once

#include <string>
#include <vector>

#include "killick/analyzer.h"
#include "killick/phrases.h"
#include "text/token_stream.h"

namespace killick {

/// The terms are those of the vocabulary.
PhraseSample sample_phrases(const TokenStream& stream, const Terms& terms,
                            const std::vector<std::string>& vocabulary, const Analyzer& analyzer);

}  // namespace killick
