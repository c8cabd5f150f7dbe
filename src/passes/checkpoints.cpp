#include "passes/checkpoints.h"

#include <algorithm>
#include <string>

#include "base/bytes.h"
#include "base/files.h"
#include "base/hashing.h"
#include "base/random.h"
#include "kernels/dispatch.h"
#include "passes/messages.h"

namespace killick {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kChunk = std::size_t{1} << 20U;
constexpr std::string_view kSuffix = ".killick-pass";

// Calls visit(chunk, offset in the file), and returns the size of them all.
template <class Visit>
std::uint64_t for_chunks(const CheckpointState& state, Visit visit) {
  std::uint64_t offset = 0;
  for (auto part : state.parts()) {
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

template <class Request, class Result>
void Checkpoints::replay_or_run(const Request& request, Result& result) {
  if (folder_.empty()) {
    corpus_.run(request, result);
    return;
  }
  Result own = zeros_for(request, vocabulary_size());
  const ResultParts parts = parts_of(own);
  CheckpointState state;
  if (parts.by_word != nullptr) state.add(*parts.by_word);
  for (const auto sums : parts.sums) state.add(sums.data(), sums.size());
  const std::uint64_t key = xxh64(serialise(request));
  if (!restore(key, state)) {
    corpus_.run(request, own);
    offer(key, state);
  }
  shape_result(request, vocabulary_size(), result);
  parts_of(result).add(parts);
}

void Checkpoints::run(const TotalsRequest& request, TotalsResult& result) {
  replay_or_run(request, result);
}

void Checkpoints::run(const CooccurrenceRequest& request, CooccurrenceResult& result) {
  replay_or_run(request, result);
}

// Refinement saves its own state, which is smaller than all of its results.
void Checkpoints::run(const ExpectationRequest& request, ExpectationResult& result) {
  corpus_.run(request, result);
}

void Checkpoints::run(const CompletionRequest& request, CompletionResult& result) {
  replay_or_run(request, result);
}

bool Checkpoints::restore(std::uint64_t key, const CheckpointState& state) {
  std::error_code absent;
  if (!fs::is_regular_file(path_of(key), absent)) return false;
  const File file = File::to_read(path_of(key));
  std::string buffer(kChunk, '\0');
  std::uint64_t checksum = key;
  const std::uint64_t size = for_chunks(state, [&](std::span<char> chunk, std::uint64_t offset) {
    const std::size_t got = file.read({buffer.data(), chunk.size()}, offset);
    checksum = xxh64({buffer.data(), got}, checksum);
  });
  if (file.read(buffer, size) != sizeof checksum ||
      ByteReader(buffer).value<std::uint64_t>() != checksum) {
    return false;
  }
  if (used_.insert(key).second) workers_.report("resuming", 0);
  for_chunks(state, [&](std::span<char> chunk, std::uint64_t offset) {
    if (file.read(chunk, offset) < chunk.size()) throw Error(file.name() + " has changed");
  });
  return true;
}

void Checkpoints::offer(std::uint64_t key, const CheckpointState& state) {
  constexpr std::chrono::seconds kShortFit{10};
  constexpr double kBytesForEachSecondOfWork = 3e7;  // A few percent of what a disk takes.
  used_.insert(key);
  const auto size = static_cast<double>(for_chunks(state, [](auto, auto) {}));
  const std::chrono::duration<double> at_stake = Clock::now() - last_saved_;
  if (!every_pass_ && (Clock::now() - started_ < kShortFit ||
                       size > kBytesForEachSecondOfWork * at_stake.count())) {
    return;
  }
  std::error_code told_by_the_write;
  fs::create_directories(folder_, told_by_the_write);
  const auto write = [&](const File& file) {
    std::uint64_t checksum = key;
    for_chunks(state, [&](std::span<char> chunk, std::uint64_t) {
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
