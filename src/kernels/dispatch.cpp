#include "kernels/dispatch.h"

#include <cstdlib>
#include <string>

#include "killick/error.h"

namespace killick::kernels {
namespace {

const Kernels& choose() {
  const auto levels = supported();
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it is read once, and the library sets no variable.
  const char* forced = std::getenv("KILLICK_SIMD");
  if (forced == nullptr || *forced == '\0') return *levels.back();
  std::string names;
  for (const Kernels* level : levels) {
    if (std::string(level->name) == forced) return *level;
    names += (names.empty() ? "" : ", ") + std::string(level->name);
  }
  throw Error("KILLICK_SIMD is '" + std::string(forced) + "', but this CPU can run only: " + names);
}

}  // namespace

std::vector<const Kernels*> supported() {
  std::vector levels{&kPortable};
#ifdef KILLICK_X86_LEVELS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    levels.push_back(&kAvx2);
    if (__builtin_cpu_supports("avx512f")) levels.push_back(&kAvx512);
  }
#endif
#ifdef KILLICK_ARM_LEVELS
  levels.push_back(&kNeon);  // Every 64-bit Arm processor has it.
#endif
  return levels;
}

const Kernels& active() {
  static const Kernels& chosen = choose();
  return chosen;
}

}  // namespace killick::kernels
