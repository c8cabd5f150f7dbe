#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <random>
#include <system_error>

#include "killick/error.h"

namespace killick {
namespace {

namespace fs = std::filesystem;

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

[[noreturn]] void fail(const char* verb, const fs::path& path, int code) {
  throw Error(std::string("cannot ") + verb + " " + path.string() + ": " +
              std::generic_category().message(code));
}

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = ::write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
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

std::string read_file(const fs::path& path, bool (*worth_reading)(std::string_view)) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail("read", path, errno);
  std::string bytes;
  std::string chunk(std::size_t{1} << 20U, '\0');
  while (bytes.size() < chunk.size() || worth_reading == nullptr || worth_reading(bytes)) {
    const auto got = ::read(file.get(), chunk.data(), chunk.size());
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("read", path, errno);
    if (got > 0) bytes.append(chunk, 0, got);
    // Growing by doubling would touch twice the memory.
    if (bytes.size() == 2 * chunk.size() && fs::is_regular_file(path))
      bytes.reserve(fs::file_size(path));
  }
  return bytes;
}

void replace_file(const fs::path& path, std::string_view bytes) {
  struct stat existing{};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    throw Error("cannot write " + path.string() + ": it is not a regular file");
  }
  const fs::path target = exists ? fs::canonical(path) : path;
  const fs::path temporary =
      target.parent_path() / (".killick-" + std::to_string(std::random_device()()) + ".tmp");
  const mode_t mode = exists ? existing.st_mode & 0777U : 0666U;
  const Descriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (file.get() < 0) fail("write", path, errno);
  if (exists) ::fchmod(file.get(), mode);  // Undoes the umask, where the file system has modes.
  if (!write_all(file.get(), bytes) || ::fsync(file.get()) != 0 ||
      ::rename(temporary.c_str(), target.c_str()) != 0) {
    const int code = errno;
    ::unlink(temporary.c_str());
    fail("write", path, code);
  }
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
