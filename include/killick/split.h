// Divides one topic by its own documents.
//
// Those are the documents in which it is the largest, and of each only the words that mostly went
// to it. They are fitted afresh. Each word's probability in the topic is then shared among the
// parts as that fit shares the word, so the parts add up to the topic and no other topic changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "killick/model.h"
#include "killick/stored.h"
#include "killick/workers.h"

namespace killick {

/// Replaces the topic by parts with new ids and its parent, and returns their ids. With zero parts,
/// their number is chosen. The corpus's first columns are the model's, as for `update`. Throws
/// Error, and changes nothing, if the topic has too few documents.
std::vector<std::int64_t> split(Model& model, std::int64_t id, const StoredCorpus& corpus,
                                std::size_t parts, Workers& workers, const Storage& storage = {});

}  // namespace killick
