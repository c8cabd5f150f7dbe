// Learns a corpus's boilerplate from a sample, and takes it out of a stream.
//
// Each frequent shingle, the commonest first, is grown into a passage (pattern.h), which is then
// judged (verdict.h). A passage that is taken out may leave another at the edge, so this is
// repeated. Placeholders come last (placeholders.h). The sample has a bounded size, and so has all
// of this work.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/analyzer.h"
#include "text/token_stream.h"

namespace killick::boilerplate {

/// From now on the stream lacks these passages. Returns how many documents held each.
std::vector<std::size_t> take_out(const std::vector<Boilerplate>& passages, TokenStream& stream);

/// Learns the stream's passages and takes them out, if the cleaning says so. `earlier` is null
/// unless this is an update, and then those come first. Each has the number of its documents in the
/// stream.
std::vector<Boilerplate> learn_and_take_out(const Cleaning& cleaning,
                                            const std::vector<Boilerplate>* earlier,
                                            TokenStream& stream);

}  // namespace killick::boilerplate
