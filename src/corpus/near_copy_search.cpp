#include "corpus/near_copy_search.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/blobs.h"
#include "base/bytes.h"
#include "base/in_order.h"
#include "killick/near_copies.h"

namespace killick {
namespace {

// The filter, the parts, their open ends and one part's leaders each get this share of the memory.
constexpr std::size_t kUsesOfMemory = 4;
constexpr std::size_t kLeastMemory = 1U << 16U;
// What a leader takes in a table, and for each of its words.
constexpr std::size_t kBytesOfLeader = 128;
constexpr std::size_t kBytesOfEntry = 5;

// Never misses a key that was added twice. With 16 bits for a key it errs for one in a hundred.
class RepeatedKeys {
 public:
  RepeatedKeys(std::size_t keys, std::size_t memory)
      : cells_(1 + std::min(keys / 4, memory / sizeof(Cell))) {}

  // Whether it may have been added before.
  bool add(std::uint64_t key) {
    Cell& cell = cells_[place_of(key)];
    const std::uint64_t bits = bits_of(key);
    const bool seen = (cell.once & bits) == bits;
    cell.once |= bits;
    cell.twice |= seen ? bits : 0;
    return seen;
  }

  [[nodiscard]] bool has(std::uint64_t key) const {
    return (cells_[place_of(key)].twice & bits_of(key)) == bits_of(key);
  }

 private:
  struct Cell {
    std::uint64_t once = 0;
    std::uint64_t twice = 0;
  };

  [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
    return ((key >> 32U) * (cells_.size() & UINT32_MAX)) >> 32U;
  }
  static std::uint64_t bits_of(std::uint64_t key) {
    const auto bit = [&](unsigned shift) { return std::uint64_t{1} << ((key >> shift) & 63U); };
    return bit(0) | bit(6) | bit(12);
  }

  std::vector<Cell> cells_;
};

// A document under one of its keys. Its packed counts follow it in a part.
struct Member {
  std::uint64_t key;
  std::uint64_t rank;
  std::uint64_t row;
  std::uint64_t bytes;
};

class Parts {
 public:
  Parts(std::size_t parts, std::size_t memory, const Storage& storage)
      : store_(memory, storage.folder),
        chunk_bytes_(std::clamp<std::size_t>(memory / parts / 2, 1U << 10U, 1U << 16U)),
        open_(parts),
        chunks_(parts) {}

  [[nodiscard]] std::size_t size() const { return open_.size(); }

  void add(const Member& member, std::string_view document) {
    const std::size_t part = member.key % size();
    append_value(open_[part], member);
    open_[part] += document;
    if (open_[part].size() < chunk_bytes_) return;
    chunks_[part].push_back(store_.add(open_[part]));
    open_[part].clear();
  }

  template <class Visit>
  void for_each_member(std::size_t part, Workers& workers, Visit visit) const {
    const auto read = [&](std::string_view chunk) {
      for (ByteReader reader(chunk); !reader.rest().empty();) {
        const auto member = reader.value<Member>();
        visit(member, reader.take(member.bytes));
      }
    };
    std::string buffer;
    for (const auto chunk : chunks_[part]) {
      workers.report("preparing", 0);
      read(store_.get(chunk, buffer));
    }
    read(open_[part]);
  }

 private:
  Blobs store_;
  std::size_t chunk_bytes_;
  std::vector<std::string> open_;
  std::vector<std::vector<std::size_t>> chunks_;
};

// Returns about as many bytes as all the leaders can take, since none is longer than a follower.
std::size_t note_keys(const StoredCounts& counts, RepeatedKeys& repeated, Workers& workers) {
  const auto make = [&](std::size_t block, std::size_t) {
    const Counts some = counts.read(block);
    std::vector<std::pair<NearCopyKeys, std::size_t>> documents;
    for (std::size_t d = 0; d < some.documents(); ++d) {
      const auto found = near_copy_keys(some, d);
      if (found) documents.emplace_back(*found, some.words(d).size());
    }
    return documents;
  };
  std::size_t bytes = 0;
  in_order(workers, counts.blocks(), make, [&](std::size_t, const auto& documents) {
    for (const auto& [found, entries] : documents) {
      for (const auto key : found.keys) {
        bytes += repeated.add(key) ? kBytesOfLeader + (kBytesOfEntry * entries) : 0;
      }
    }
  });
  return bytes;
}

void deal(const StoredCounts& counts, const RepeatedKeys& repeated, Parts& parts,
          Workers& workers) {
  struct Block {
    std::string documents;
    std::vector<std::pair<Member, std::size_t>> members;  // With where each one's document starts.
  };
  const auto make = [&](std::size_t number, std::size_t) {
    const Counts some = counts.read(number);
    Block block;
    for (std::size_t d = 0; d < some.documents(); ++d) {
      const auto found = near_copy_keys(some, d);
      if (!found) continue;
      const std::size_t start = block.documents.size();
      for (const auto key : found->keys) {
        if (!repeated.has(key)) continue;
        if (block.documents.size() == start) some.pack(d, d + 1, block.documents);
        const Member member{.key = key,
                            .rank = found->rank,
                            .row = counts.first_row(number) + d,
                            .bytes = block.documents.size() - start};
        block.members.emplace_back(member, start);
      }
    }
    return block;
  };
  in_order(workers, counts.blocks(), make, [&](std::size_t, const Block& block) {
    for (const auto& [member, start] : block.members) {
      parts.add(member, std::string_view(block.documents).substr(start, member.bytes));
    }
  });
}

struct Leader {
  std::uint64_t rank = UINT64_MAX;
  std::string document;
};

}  // namespace

std::vector<std::uint64_t> find_near_copies(const StoredCounts& counts, const Storage& storage,
                                            Workers& workers) {
  const std::size_t memory = std::max(storage.for_one_store() / kUsesOfMemory, kLeastMemory);
  // A document with keys has eight words or more.
  const std::size_t keyed = std::min(counts.documents(), counts.entries() / 8);
  RepeatedKeys repeated(keyed * NearCopyKeys::kKeys, memory);
  Parts parts(1 + (note_keys(counts, repeated, workers) / memory), memory, storage);
  deal(counts, repeated, parts, workers);

  std::vector<std::uint64_t> fingerprints;
  std::vector<bool> is_found(counts.documents());
  Counts own(counts.vocabulary_size());
  Counts leading(counts.vocabulary_size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    std::unordered_map<std::uint64_t, Leader> leaders;
    parts.for_each_member(part, workers, [&](const Member& member, std::string_view document) {
      Leader& leader = leaders[member.key];
      if (member.rank < leader.rank)
        leader = {.rank = member.rank, .document = std::string(document)};
    });
    parts.for_each_member(part, workers, [&](const Member& member, std::string_view document) {
      if (is_found[member.row]) return;
      const Leader& leader = leaders.at(member.key);
      if (member.rank == leader.rank) return;
      own.unpack(document);
      leading.unpack(leader.document);
      if (!are_near_copies(own, 0, leading, 0)) return;
      is_found[member.row] = true;
      fingerprints.push_back(own.fingerprint(0));
    });
  }
  std::ranges::sort(fingerprints);
  return fingerprints;
}

}  // namespace killick
