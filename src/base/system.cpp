#include "base/system.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __linux__
#include <sched.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <cerrno>
#include <memory>
#include <new>
#include <string>
#include <thread>
#include <utility>

namespace killick {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const fs::path& path) {
  throw file_error(verb, path, {errno, std::generic_category()});
}

// Ordinary pages have from 4 KB to 64 KB, so a multiple of the largest suits every machine.
std::size_t in_whole_pages(std::size_t bytes) {
  constexpr std::size_t kLargestSmallPage = std::size_t{1} << 16U;
  return (bytes + kLargestSmallPage - 1) / kLargestSmallPage * kLargestSmallPage;
}

}  // namespace

Error file_error(std::string_view verb, const fs::path& path, std::error_code reason) {
  return {ErrorCode::kFileAccess,
          "cannot " + std::string(verb) + " " + path.string() + ": " + reason.message()};
}

File::File(fs::path name, int descriptor) : name_(std::move(name)), descriptor_(descriptor) {}

File::File(File&& other) noexcept
    : name_(std::move(other.name_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::to_read(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("read", path);
  return {path, descriptor};
}

File File::create(const fs::path& location, fs::perms permissions, const fs::path& name) {
  const int descriptor = ::open(location.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                                static_cast<mode_t>(permissions));
  if (descriptor < 0) fail("write", name);
  return {name, descriptor};
}

void File::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write", name_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void File::flush() const {
  if (::fsync(descriptor_) != 0) fail("write", name_);
}

std::size_t File::read(std::span<char> out, std::optional<std::uint64_t> offset) const {
  std::size_t done = 0;
  while (done < out.size()) {
    const auto rest = out.subspan(done);
    const auto got =
        offset ? ::pread(descriptor_, rest.data(), rest.size(), static_cast<off_t>(*offset + done))
               : ::read(descriptor_, rest.data(), rest.size());
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("read", name_);
    if (got > 0) done += got;
  }
  return done;
}

// Maps a huge page more than is needed, and gives back what lies outside the aligned part.
void* map_pages(std::size_t bytes) {
  const std::size_t size = in_whole_pages(bytes);
  std::size_t room = size + kHugePageBytes;
  void* const mapped =
      ::mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  void* memory = mapped;
  std::align(kHugePageBytes, size, memory, room);
  if (memory != mapped) ::munmap(mapped, size + kHugePageBytes - room);
  ::munmap(static_cast<char*>(memory) + size, room - size);
#ifdef __linux__
  // Documents visit a table's rows at random, and with small pages most visits miss the TLB.
  ::madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

void unmap_pages(void* memory, std::size_t bytes) noexcept {
  ::munmap(memory, in_whole_pages(bytes));
}

void trim_heap() noexcept {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

std::size_t allowed_processors() {
#ifdef __linux__
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

std::size_t installed_memory() { return ::sysconf(_SC_PAGESIZE) * ::sysconf(_SC_PHYS_PAGES); }

}  // namespace killick
