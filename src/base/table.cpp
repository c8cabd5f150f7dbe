#include "killick/table.h"

#include <sys/mman.h>

#include <cstring>
#include <limits>
#include <memory>
#include <new>

namespace killick::detail {
namespace {

constexpr std::align_val_t kCacheLine{64};
constexpr std::size_t kHugePage = std::size_t{2} << 20U;
constexpr std::size_t kLargestSmallPage = std::size_t{1} << 16U;

// The address sanitizer guards only what comes from the heap.
#ifdef KILLICK_SANITIZED
constexpr std::size_t kLeastMapped = std::numeric_limits<std::size_t>::max();
#else
constexpr std::size_t kLeastMapped = kHugePage;
#endif

std::size_t in_whole_pages(std::size_t bytes) {
  return (bytes + kLargestSmallPage - 1) / kLargestSmallPage * kLargestSmallPage;
}

}  // namespace

void* allocate_aligned(std::size_t bytes) {
  if (bytes < kLeastMapped) return std::memset(::operator new(bytes, kCacheLine), 0, bytes);
  const std::size_t size = in_whole_pages(bytes);
  std::size_t room = size + kHugePage;
  void* const mapped =
      mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  void* memory = mapped;
  std::align(kHugePage, size, memory, room);
  if (memory != mapped) munmap(mapped, size + kHugePage - room);
  munmap(static_cast<char*>(memory) + size, room - size);
#ifdef __linux__
  // Documents visit a table's rows at random, and with small pages most visits miss the TLB.
  madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

void free_aligned(void* memory, std::size_t bytes) noexcept {
  if (bytes < kLeastMapped) {
    ::operator delete(memory, kCacheLine);
  } else {
    munmap(memory, in_whole_pages(bytes));
  }
}

}  // namespace killick::detail
