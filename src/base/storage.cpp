#include "killick/storage.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "killick/error.h"

namespace killick {
namespace {

// A store of documents may keep this part of the budget in memory, and learning has the rest.
constexpr std::size_t kStoresInMemory = 8;

std::string megabytes(double bytes) {
  return std::to_string(std::llround(std::ceil(bytes / (1U << 20U)))) + " MB";
}

}  // namespace

std::size_t Storage::for_one_store() const {
  return (memory - std::min(memory, reserved)) / kStoresInMemory;
}

std::size_t Storage::left_after(double bytes) const {
  const auto free = static_cast<double>((kStoresInMemory - 1) * for_one_store());
  if (bytes <= free) return static_cast<std::size_t>(free - bytes);
  constexpr double kForRounding = 1024;
  const double needed = static_cast<double>(reserved) +
                        ((bytes + kForRounding) * kStoresInMemory / (kStoresInMemory - 1));
  throw Error(ErrorCode::kMemoryLimit,
              "this needs at least " + megabytes(needed) + " of memory, and the budget is " +
                  megabytes(static_cast<double>(memory)) +
                  "; raise `memory`, or make do with fewer words or topics",
              "memory");
}

}  // namespace killick
