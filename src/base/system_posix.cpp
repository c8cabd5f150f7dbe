#ifndef _WIN32

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/system.h"

#ifdef __linux__
#include <sched.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <new>
#include <string>
#include <thread>
#include <utility>

#include "base/paths.h"

namespace killick {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const std::string& name) {
  throw file_error(verb, name, std::generic_category().message(errno));
}

// Ordinary pages have from 4 KB to 64 KB, so a multiple of the largest suits every machine.
std::size_t in_whole_pages(std::size_t bytes) {
  constexpr std::size_t kLargestSmallPage = std::size_t{1} << 16U;
  return (bytes + kLargestSmallPage - 1) / kLargestSmallPage * kLargestSmallPage;
}

}  // namespace

File::File(std::string name, Handle handle) : name_(std::move(name)), handle_(handle) {}

File::File(File&& other) noexcept
    : name_(std::move(other.name_)), handle_(std::exchange(other.handle_, -1)) {}

File::~File() {
  if (handle_ >= 0) ::close(handle_);
}

File File::to_read(const fs::path& path) {
  std::string name = utf8(path);
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("read", name);
  return {std::move(name), descriptor};
}

File File::create(const fs::path& location, fs::perms permissions, std::string name) {
  const int descriptor = ::open(location.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                                static_cast<mode_t>(permissions));
  if (descriptor < 0) fail("write", name);
  return {std::move(name), descriptor};
}

File File::create_unnamed(const fs::path& location, std::string name) {
  File file = create(location, fs::perms::owner_read | fs::perms::owner_write, std::move(name));
  ::unlink(location.c_str());
  return file;
}

void File::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto written = ::write(handle_, bytes.data(), std::min(bytes.size(), kMostBytesInCall));
    if (written < 0 && errno != EINTR) fail("write", name_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void File::flush() const {
  if (::fsync(handle_) != 0) fail("write", name_);
}

std::size_t File::read(std::span<char> out, std::optional<std::uint64_t> offset) const {
  std::size_t done = 0;
  while (done < out.size()) {
    const auto rest = out.subspan(done, std::min(out.size() - done, kMostBytesInCall));
    const auto got =
        offset ? ::pread(handle_, rest.data(), rest.size(), static_cast<off_t>(*offset + done))
               : ::read(handle_, rest.data(), rest.size());
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("read", name_);
    if (got > 0) done += got;
  }
  return done;
}

void rename_over(const fs::path& source, const fs::path& target, const std::string& name) {
  if (::rename(source.c_str(), target.c_str()) != 0) fail("write", name);
}

void check_not_held(const fs::path& /*path*/) {}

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

void confine_process(std::size_t bytes) {
  const rlimit no_dump{};
  ::setrlimit(RLIMIT_CORE, &no_dump);
  rlimit data{};
  ::getrlimit(RLIMIT_DATA, &data);
  data.rlim_cur = std::min<rlim_t>(data.rlim_cur, bytes);
  ::setrlimit(RLIMIT_DATA, &data);  // macOS refuses.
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

#endif
