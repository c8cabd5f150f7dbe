#include "passes/checkpoints.h"

#include <algorithm>
#include <string>

#include "base/bytes.h"
#include "base/random.h"
#include "kernels/dispatch.h"

namespace killick {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kChunk = std::size_t{1} << 20U;
constexpr std::string_view kSuffix = ".killick-pass";

// Calls visit(chunk, offset in the file), and returns the size of them all.
template <class Visit>
std::uint64_t for_chunks(const Memory& memory, Visit visit) {
  std::uint64_t offset = 0;
  for (auto part : memory.parts()) {
    while (!part.empty()) {
      const auto chunk = part.first(std::min(part.size(), kChunk));
      visit(chunk, offset);
      offset += chunk.size();
      part = part.subspan(chunk.size());
    }
  }
  return offset;
}

}  // namespace

std::uint64_t hash_of(const Matrix& table, std::uint64_t seed) {
  const std::size_t bytes = table.rows() * table.stride() * sizeof(float);
  return xxh64({reinterpret_cast<const char*>(table.data()), bytes}, seed + table.columns());
}

Checkpoints::Checkpoints(PassRunner& corpus, std::uint64_t identity, const FitOptions& options,
                         Workers& workers)
    : corpus_(corpus),
      workers_(workers),
      folder_(options.checkpoints),
      every_pass_(options.save_every_pass),
      keep_(options.keep_checkpoints),
      // Another release or instruction set would round differently from here on.
      identity_(xxh64(std::string(KILLICK_VERSION) + kernels::active().name, identity)) {}

fs::path Checkpoints::path_of(std::uint64_t key) const {
  return folder_ / std::to_string(mix(key ^ identity_)).append(kSuffix);
}

void Checkpoints::run(const PassRequest& request, PassResult& result) {
  if (folder_.empty() || request.kind == PassKind::kExpectation) {
    corpus_.run(request, result);
    return;
  }
  PassResult own = result_for(request, vocabulary_size());
  Memory memory;
  memory.add(own.by_word);
  memory.add(own.sums);
  const std::uint64_t key = xxh64(serialise(request));
  if (!restore(key, memory)) {
    corpus_.run(request, own);
    offer(key, memory);
  }
  result += own;
}

bool Checkpoints::restore(std::uint64_t key, const Memory& memory) {
  std::error_code absent;
  if (!fs::is_regular_file(path_of(key), absent)) return false;
  const File file = File::to_read(path_of(key));
  std::string buffer(kChunk, '\0');
  std::uint64_t checksum = key;
  const std::uint64_t size = for_chunks(memory, [&](std::span<char> chunk, std::uint64_t offset) {
    const std::size_t got = file.read({buffer.data(), chunk.size()}, offset);
    checksum = xxh64({buffer.data(), got}, checksum);
  });
  if (file.read(buffer, size) != sizeof checksum ||
      ByteReader(buffer).value<std::uint64_t>() != checksum) {
    return false;
  }
  if (used_.insert(key).second) workers_.report("resuming", 0);
  for_chunks(memory, [&](std::span<char> chunk, std::uint64_t offset) {
    if (file.read(chunk, offset) < chunk.size()) throw Error(file.path().string() + " has changed");
  });
  return true;
}

void Checkpoints::offer(std::uint64_t key, const Memory& memory) {
  constexpr std::chrono::seconds kShortFit{10};
  constexpr double kBytesForEachSecondOfWork = 3e7;  // A few percent of what a disk takes.
  used_.insert(key);
  const auto size = static_cast<double>(for_chunks(memory, [](auto, auto) {}));
  const std::chrono::duration<double> at_stake = Clock::now() - last_saved_;
  if (!every_pass_ && (Clock::now() - started_ < kShortFit ||
                       size > kBytesForEachSecondOfWork * at_stake.count())) {
    return;
  }
  std::error_code told_by_the_write;
  fs::create_directories(folder_, told_by_the_write);
  const auto write = [&](const File& file) {
    std::uint64_t checksum = key;
    for_chunks(memory, [&](std::span<char> chunk, std::uint64_t) {
      checksum = xxh64({chunk.data(), chunk.size()}, checksum);
      file.append({chunk.data(), chunk.size()});
    });
    std::string last;
    append_value(last, checksum);
    file.append(last);
  };
  replace_file(path_of(key), write, false);
  last_saved_ = Clock::now();
}

void Checkpoints::clear() const {
  if (keep_) return;
  std::error_code ignored;  // The model is safe, whatever becomes of these.
  for (const auto key : used_) fs::remove(path_of(key), ignored);
}

}  // namespace killick
