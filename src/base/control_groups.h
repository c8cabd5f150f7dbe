// The limits that Linux's control groups put on this process, in version 1 or 2. A group is bound
// by every group above it, so the lowest limit on the way to the root is the one that holds.
#pragma once

#include <filesystem>
#include <limits>

namespace killick {

/// Each is infinite where there is no limit.
struct GroupLimits {
  double processors = std::numeric_limits<double>::infinity();
  double memory = std::numeric_limits<double>::infinity();
};

/// `root` is the folder that holds proc and sys.
GroupLimits control_group_limits(const std::filesystem::path& root = "/");

}  // namespace killick
