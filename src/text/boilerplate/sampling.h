// Takes the census and the sample of a stream (killick/boilerplate_sample.h).
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "killick/boilerplate_sample.h"
#include "text/boilerplate/shingles.h"
#include "text/token_stream.h"

namespace killick::boilerplate {

/// Of each of a stream's words.
std::vector<Code> codes_of(const Interner& words);

DocumentCensus census_of(const TokenStream& stream, std::span<const Code> codes);

/// The census is that of the whole corpus, of which the stream may be a part.
DocumentSample sample_of(const TokenStream& stream, std::span<const Code> codes,
                         const DocumentCensus& census);

/// Those that have a word.
std::size_t documents_in(const DocumentCensus& census);

/// A document with so many copies is sure to be in the sample, unless it is long.
std::size_t many_copies(const DocumentCensus& census);

}  // namespace killick::boilerplate
