// Finds the near copies (killick/near_copies.h) in a corpus on this machine.
//
// A first reading of the corpus notes in a Bloom filter which keys occur twice. A second deals the
// documents with such keys into parts by key, which go to disk beyond the memory allowed. Each part
// is then read once for its leaders, and once more to compare the rest with them. The filter's
// mistakes cost time and change no result.
#pragma once

#include <cstdint>
#include <vector>

#include "killick/storage.h"
#include "killick/stored.h"
#include "killick/workers.h"

namespace killick {

/// The sorted fingerprints of the documents to leave out. Besides those and a bit for each
/// document, it takes the memory of one store.
std::vector<std::uint64_t> find_near_copies(const StoredCounts& counts, const Storage& storage,
                                            Workers& workers);

}  // namespace killick
