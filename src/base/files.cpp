#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <random>
#include <system_error>
#include <utility>

#include "killick/error.h"

namespace killick {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* verb, const fs::path& path) {
  const int code = errno;
  throw Error(std::string("cannot ") + verb + " " + path.string() + ": " +
              std::generic_category().message(code));
}

// Table i advances the remainder over a byte that is followed by i more.
constexpr auto kCrcTables = [] {
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit)
        remainder = (remainder >> 1U) ^ ((remainder & 1U) * 0xedb88320U);
      table[byte] = remainder;
    }
  }
  return tables;
}();

}  // namespace

File::File(fs::path path, unsigned flags, unsigned mode)
    : path_(std::move(path)),
      number_(::open(path_.c_str(), static_cast<int>(flags | unsigned{O_CLOEXEC}), mode)) {
  if (number_ < 0) fail(flags != O_RDONLY ? "write" : "read", path_);
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), number_(std::exchange(other.number_, -1)) {}

File::~File() {
  if (number_ >= 0) ::close(number_);
}

File File::to_read(const fs::path& path) { return {path, O_RDONLY, 0}; }

File File::beside(const fs::path& path, unsigned mode) {
  const auto name = ".killick-" + std::to_string(std::random_device()()) + ".tmp";
  try {
    return {path.parent_path() / name, O_RDWR | O_CREAT | O_EXCL, mode};
  } catch (const Error&) {
    fail("write", path);
  }
}

File File::unnamed(const fs::path& folder) {
  File file = beside((folder.empty() ? fs::temp_directory_path() : folder) / "", 0600);
  ::unlink(file.path_.c_str());
  file.path_ = "a temporary file in " + fs::absolute(file.path_).parent_path().string();
  return file;
}

void File::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto written = ::write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write", path_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

std::size_t File::read(std::span<char> out, std::optional<std::uint64_t> offset) const {
  std::size_t done = 0;
  while (done < out.size()) {
    const auto rest = out.subspan(done);
    const auto got =
        offset ? ::pread(number_, rest.data(), rest.size(), static_cast<off_t>(*offset + done))
               : ::read(number_, rest.data(), rest.size());
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("read", path_);
    if (got > 0) done += got;
  }
  return done;
}

std::string read_file(const fs::path& path, bool (*worth_reading)(std::string_view)) {
  const File file = File::to_read(path);
  std::string bytes;
  std::string chunk(std::size_t{1} << 20U, '\0');
  while (bytes.size() < chunk.size() || worth_reading == nullptr || worth_reading(bytes)) {
    const std::size_t got = file.read(chunk);
    if (got == 0) break;
    bytes.append(chunk, 0, got);
    // Growing by doubling would touch twice the memory.
    if (bytes.size() == 2 * chunk.size() && fs::is_regular_file(path))
      bytes.reserve(fs::file_size(path));
  }
  return bytes;
}

void replace_file(const fs::path& path, const std::function<void(const File&)>& write, bool flush) {
  struct stat existing{};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    throw Error("cannot write " + path.string() + ": it is not a regular file");
  }
  const fs::path target = exists ? fs::canonical(path) : path;
  const mode_t mode = exists ? existing.st_mode & 0777U : 0666U;
  File file = File::beside(target, mode);
  const fs::path temporary = std::exchange(file.path_, path);
  if (exists) ::fchmod(file.number_, mode);  // Undoes the umask, where the file system has modes.
  try {
    write(file);
    if ((flush && ::fsync(file.number_) != 0) || ::rename(temporary.c_str(), target.c_str()) != 0) {
      fail("write", path);
    }
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
}

void replace_file(const fs::path& path, std::string_view bytes) {
  replace_file(path, [&](const File& file) { file.append(bytes); }, true);
}

std::uint64_t xxh64(std::string_view bytes, std::uint64_t seed) {
  constexpr std::array<std::uint64_t, 5> kPrimes{0x9e3779b185ebca87U, 0xc2b2ae3d27d4eb4fU,
                                                 0x165667b19e3779f9U, 0x85ebca77c2b2ae63U,
                                                 0x27d4eb2f165667c5U};
  const std::uint64_t size = bytes.size();
  const auto take = [&](std::size_t count) {
    std::uint64_t value = 0;
    std::memcpy(&value, bytes.data(), count);
    bytes.remove_prefix(count);
    return value;
  };
  const auto round = [&](std::uint64_t lane, std::uint64_t input) {
    return std::rotl(lane + (input * kPrimes[1]), 31) * kPrimes[0];
  };
  std::uint64_t hash = seed + kPrimes[4];
  if (size >= 32) {
    std::array lanes{seed + kPrimes[0] + kPrimes[1], seed + kPrimes[1], seed, seed - kPrimes[0]};
    while (bytes.size() >= 32) {
      for (auto& lane : lanes) lane = round(lane, take(8));
    }
    hash = std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) +
           std::rotl(lanes[3], 18);
    for (const auto lane : lanes) hash = ((hash ^ round(0, lane)) * kPrimes[0]) + kPrimes[3];
  }
  hash += size;
  while (bytes.size() >= 8)
    hash = (std::rotl(hash ^ round(0, take(8)), 27) * kPrimes[0]) + kPrimes[3];
  if (bytes.size() >= 4)
    hash = (std::rotl(hash ^ (take(4) * kPrimes[0]), 23) * kPrimes[1]) + kPrimes[2];
  while (!bytes.empty()) hash = std::rotl(hash ^ (take(1) * kPrimes[4]), 11) * kPrimes[0];
  hash = (hash ^ (hash >> 33U)) * kPrimes[1];
  hash = (hash ^ (hash >> 29U)) * kPrimes[2];
  return hash ^ (hash >> 32U);
}

std::uint32_t crc32(std::string_view bytes) {
  std::uint32_t remainder = 0xffffffffU;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    std::uint64_t group = 0;
    std::memcpy(&group, bytes.data(), 8);
    group ^= remainder;
    remainder = 0;
    for (std::size_t i = 0; i < 8; ++i) remainder ^= kCrcTables[7 - i][(group >> (8 * i)) & 0xffU];
  }
  for (const char byte : bytes) {
    remainder =
        (remainder >> 8U) ^ kCrcTables[0][(remainder ^ static_cast<unsigned char>(byte)) & 0xffU];
  }
  return ~remainder;
}

}  // namespace killick
