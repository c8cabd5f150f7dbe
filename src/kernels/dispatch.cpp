#include "kernels/dispatch.h"

#ifdef KILLICK_X86_LEVELS
#include <cpuid.h>
#endif

#include <cstdlib>
#include <string>

#include "killick/error.h"

namespace killick::kernels {
namespace {

#ifdef KILLICK_X86_LEVELS
// The processor is asked, since in a build by Zig __builtin_cpu_supports may deny everything.
void add_x86_levels(std::vector<const Kernels*>& levels) {
  // The registers that the operating system must save for each thread.
  constexpr unsigned kStateOfAvx = 0x06;
  constexpr unsigned kStateOfAvx512 = 0xe6;
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  if (__get_cpuid(1, &eax, &ebx, &ecx, &edx) == 0 || !has(ecx, bit_OSXSAVE | bit_AVX | bit_FMA))
    return;
  unsigned saved = 0;
  __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
  if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) == 0) return;
  if (!has(saved, kStateOfAvx) || !has(ebx, bit_AVX2)) return;
  levels.push_back(&kAvx2);
  if (has(saved, kStateOfAvx512) && has(ebx, bit_AVX512F)) levels.push_back(&kAvx512);
}
#endif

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
  add_x86_levels(levels);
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
