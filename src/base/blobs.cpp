#include "base/blobs.h"

#include "base/hashing.h"
#include "base/system.h"
#include "killick/error.h"

namespace killick {

Blobs::~Blobs() {
  // The allocator would keep so many small strings' pages, and the next phase's tables be extra.
  constexpr std::size_t kWorthTrimming = std::size_t{4} << 20U;
  if (held_ <= kWorthTrimming || blobs_.empty()) return;
  blobs_.clear();
  trim_heap();
}

std::size_t Blobs::add(std::string bytes) {
  if (held_ + bytes.size() <= allowance_) {
    held_ += bytes.size();
    bytes.shrink_to_fit();
    blobs_.push_back({.file = kInMemory, .bytes = std::move(bytes), .place = {}});
    return blobs_.size() - 1;
  }
  if (!temporary_) temporary_.emplace(unnamed_file(folder_));
  temporary_->append(bytes);
  blobs_.push_back({.file = kTemporary,
                    .bytes = {},
                    .place = {.offset = written_, .size = bytes.size(), .checksum = xxh64(bytes)}});
  written_ += bytes.size();
  return blobs_.size() - 1;
}

void Blobs::refer_to(const std::filesystem::path& path, const Place& place) {
  if (paths_.empty() || paths_.back() != path) paths_.push_back(path);
  blobs_.push_back({.file = static_cast<int>(paths_.size()) - 1, .bytes = {}, .place = place});
}

std::string_view Blobs::get(std::size_t number, std::string& buffer) const {
  const Blob& blob = blobs_[number];
  if (blob.file == kInMemory) return blob.bytes;
  const auto read_from = [&](const File& file) {
    buffer.resize(blob.place.size);
    if (file.read(buffer, blob.place.offset) < buffer.size() ||
        xxh64(buffer) != blob.place.checksum) {
      throw Error(ErrorCode::kUnreadableFile,
                  file.name() + " is damaged at byte " + std::to_string(blob.place.offset) +
                      " (a checksum is wrong); restore it, or make the corpus again");
    }
  };
  // A corpus may have more shards than a process may keep open.
  if (blob.file >= 0) {
    read_from(File::to_read(paths_[blob.file]));
  } else if (temporary_) {
    read_from(*temporary_);
  }
  return buffer;
}

}  // namespace killick
