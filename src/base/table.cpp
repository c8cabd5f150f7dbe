#include "killick/table.h"

#include <cstring>
#include <limits>
#include <new>

#include "base/system.h"

namespace killick::detail {
namespace {

constexpr std::align_val_t kCacheLine{64};

// The address sanitizer guards only what comes from the heap.
#ifdef KILLICK_SANITIZED
constexpr std::size_t kLeastMapped = std::numeric_limits<std::size_t>::max();
#else
constexpr std::size_t kLeastMapped = kHugePageBytes;
#endif

}  // namespace

void* allocate_aligned(std::size_t bytes) {
  if (bytes < kLeastMapped) return std::memset(::operator new(bytes, kCacheLine), 0, bytes);
  return map_pages(bytes);
}

void free_aligned(void* memory, std::size_t bytes) noexcept {
  if (bytes < kLeastMapped) {
    ::operator delete(memory, kCacheLine);
  } else {
    unmap_pages(memory, bytes);
  }
}

}  // namespace killick::detail
