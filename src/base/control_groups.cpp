#include "base/control_groups.h"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

namespace killick {
namespace {

namespace fs = std::filesystem;

// The positive numbers that the file starts with. "No limit" is written as "max" or as -1.
std::vector<double> numbers_in(const fs::path& path) {
  std::ifstream file(path);
  std::vector<double> numbers;
  for (double number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

void lower_to_limits_of(const fs::path& group, GroupLimits& limits) {
  // Past memory.high the process is not killed, but is slowed to a crawl.
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    for (const double bytes : numbers_in(group / name)) {
      limits.memory = std::min(limits.memory, bytes);
    }
  }
  // Version 2 has the quota and its period in one file, and version 1 in two.
  std::vector<double> quota_and_period;
  for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
    for (const double time : numbers_in(group / name)) quota_and_period.push_back(time);
  }
  if (quota_and_period.size() == 2) {
    limits.processors = std::min(limits.processors, quota_and_period[0] / quota_and_period[1]);
  }
}

}  // namespace

GroupLimits control_group_limits(const fs::path& root) {
  GroupLimits limits;
  std::ifstream memberships(root / "proc/self/cgroup");
  // A line is "number:controllers:group". Version 2 names no controller.
  for (std::string number, controllers, group; std::getline(memberships, number, ':') &&
                                               std::getline(memberships, controllers, ':') &&
                                               std::getline(memberships, group);) {
    // A container often has its own group mounted at the top, where the path leads nowhere.
    fs::path folder = root / "sys/fs/cgroup" / controllers;
    lower_to_limits_of(folder, limits);
    for (const fs::path& step : fs::path(group).relative_path()) {
      folder /= step;
      lower_to_limits_of(folder, limits);
    }
  }
  return limits;
}

}  // namespace killick
