#include "base/control_groups.h"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <map>
#include <string>

namespace killick::test {
namespace {

namespace fs = std::filesystem;

// The files are named from sys/fs/cgroup.
GroupLimits limits_given(const std::string& memberships,
                         const std::map<std::string, std::string>& files) {
  const fs::path root =
      fs::path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name();
  const auto write = [](const fs::path& path, const std::string& text) {
    fs::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  write(root / "proc/self/cgroup", memberships);
  for (const auto& [name, text] : files) write(root / "sys/fs/cgroup" / name, text);
  const GroupLimits limits = control_group_limits(root);
  fs::remove_all(root);
  return limits;
}

TEST(ControlGroups, TheLowestLimitOnTheWayToTheRootHolds) {
  const auto limits = limits_given("0::/jobs/7/step", {{"memory.max", "max"},
                                                       {"jobs/memory.max", "8000"},
                                                       {"jobs/cpu.max", "150000 100000"},
                                                       {"jobs/7/memory.max", "3000"},
                                                       {"jobs/7/step/memory.max", "max"},
                                                       {"jobs/7/step/cpu.max", "max 100000"},
                                                       {"jobs/8/memory.max", "10"}});
  EXPECT_EQ(limits.memory, 3000);
  EXPECT_EQ(limits.processors, 1.5);
}

TEST(ControlGroups, AVersionOneContainerSeesItsOwnGroupAtTheTop) {
  const auto limits = limits_given("5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/",
                                   {{"memory/memory.limit_in_bytes", "536870912"},
                                    {"cpu,cpuacct/cpu.cfs_quota_us", "400000"},
                                    {"cpu,cpuacct/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(limits.memory, 536870912);
  EXPECT_EQ(limits.processors, 4);
}

TEST(ControlGroups, APeriodWithoutAQuotaIsNoLimit) {
  const auto limits = limits_given(
      "1:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}});
  EXPECT_TRUE(std::isinf(limits.processors));
  EXPECT_TRUE(std::isinf(limits.memory));
}

}  // namespace
}  // namespace killick::test
