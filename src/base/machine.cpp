#include "killick/machine.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

#include "base/control_groups.h"
#include "kernels/dispatch.h"

namespace killick {
namespace {

// Reading them takes longer than inferring a short document.
const GroupLimits& group_limits() {
  static const GroupLimits limits = control_group_limits();
  return limits;
}

std::size_t allowed_processors() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

std::size_t usable_processors() {
  const auto allowed = static_cast<double>(allowed_processors());
  return static_cast<std::size_t>(std::min(allowed, std::ceil(group_limits().processors)));
}

std::size_t usable_memory() {
  const auto installed = static_cast<double>(sysconf(_SC_PAGESIZE) * sysconf(_SC_PHYS_PAGES));
  return static_cast<std::size_t>(std::min(installed, group_limits().memory));
}

std::string_view simd_level() { return kernels::active().name; }

}  // namespace killick
