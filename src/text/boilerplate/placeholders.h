// Tells a placeholder, such as "[No abstract available]", from a short answer that many people
// give, such as "Too expensive". Both are whole documents with many copies. A placeholder also
//
//   - opens with a bracket or another mark, where few documents do; or
//   - says in English that a text is missing; or
//   - stands among documents that are far longer, and has a word that those seldom use.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/boilerplate_sample.h"
#include "text/boilerplate/sample_text.h"

namespace killick::boilerplate {

/// The words of each, not counting any that are taken.
std::vector<std::vector<Code>> find_placeholders(const SampleText& text, const WordCounts& counts,
                                                 const DocumentCensus& census);

}  // namespace killick::boilerplate
