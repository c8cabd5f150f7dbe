#include "killick/machine.h"

#include <algorithm>
#include <cmath>

#include "base/control_groups.h"
#include "base/system.h"
#include "kernels/dispatch.h"

namespace killick {
namespace {

// Reading them takes longer than inferring a short document.
const GroupLimits& group_limits() {
  static const GroupLimits limits = control_group_limits();
  return limits;
}

}  // namespace

std::size_t usable_processors() {
  const auto allowed = static_cast<double>(allowed_processors());
  return static_cast<std::size_t>(std::min(allowed, std::ceil(group_limits().processors)));
}

std::size_t usable_memory() {
  const auto installed = static_cast<double>(installed_memory());
  return static_cast<std::size_t>(std::min(installed, group_limits().memory));
}

std::string_view simd_level() { return kernels::active().name; }

}  // namespace killick
