#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include "cpu/host/cgroup.hpp"
#include "cpu/host/conditions.hpp"
#include "cpu/host/memory.hpp"
#include "cpu/host/placement.hpp"

namespace gpubench::host {
namespace {

/// A made-up file system root.
class HostFiles : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "gpubench-root-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    root = name;
  }
  void TearDown() override { std::filesystem::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << '\n';
  }

  std::filesystem::path root;
};

TEST_F(HostFiles, NoCgroupMeansNoLimit) {
  EXPECT_EQ(cgroup_cpu_quota(root), std::nullopt);
  EXPECT_EQ(cgroup_free_memory(root), std::nullopt);
}

TEST_F(HostFiles, MaxMeansNoLimit) {
  write("proc/self/cgroup", "0::/");
  write("sys/fs/cgroup/cpu.max", "max 100000");
  write("sys/fs/cgroup/memory.max", "max");
  EXPECT_EQ(cgroup_cpu_quota(root), std::nullopt);
  EXPECT_EQ(cgroup_free_memory(root), std::nullopt);
}

TEST_F(HostFiles, TheTightestAncestorSetsTheQuota) {
  write("proc/self/cgroup", "0::/slurm/job:7/step");
  write("sys/fs/cgroup/slurm/cpu.max", "800000 100000");
  write("sys/fs/cgroup/slurm/job:7/cpu.max", "125000 50000");
  write("sys/fs/cgroup/slurm/job:7/step/cpu.max", "max 100000");
  write("sys/fs/cgroup/other/cpu.max", "100000 100000");
  EXPECT_EQ(cgroup_cpu_quota(root), 2.5);
}

TEST_F(HostFiles, AContainerFindsItsOwnGroupAtTheTop) {
  write("proc/self/cgroup", "0::/docker/0123abcd");
  write("sys/fs/cgroup/cpu.max", "50000 100000");
  EXPECT_EQ(cgroup_cpu_quota(root), 0.5);
}

TEST_F(HostFiles, VersionOneKeepsEachControllerApart) {
  write("proc/self/cgroup", "5:cpuset:/decoy\n4:memory:/small\n3:cpu,cpuacct:/job\n0::/");
  for (const auto& [group, quota] : {std::pair{"", "-1"}, {"job", "300000"}, {"decoy", "1000"}}) {
    write(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_quota_us", quota);
    write(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_period_us", "100000");
  }
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  write("sys/fs/cgroup/memory/small/memory.limit_in_bytes", "1000");
  write("sys/fs/cgroup/memory/small/memory.usage_in_bytes", "700");
  write("sys/fs/cgroup/memory/small/memory.stat",
        "inactive_file 1\ntotal_inactive_file 100\ntotal_active_file 50");
  EXPECT_EQ(cgroup_cpu_quota(root), 3.0);
  EXPECT_EQ(cgroup_free_memory(root), 450U);
}

TEST_F(HostFiles, AvailableMemoryIsTheLesserOfHostAndCgroup) {
  constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30;
  write("proc/meminfo", "MemTotal: 67108864 kB\nMemFree: 1024 kB\nMemAvailable: 33554432 kB");
  write("proc/self/cgroup", "0::/");
  EXPECT_EQ(available_memory(root), 32 * gibibyte);
  write("sys/fs/cgroup/memory.max", std::to_string(8 * gibibyte));
  write("sys/fs/cgroup/memory.current", std::to_string(3 * gibibyte));
  write("sys/fs/cgroup/memory.stat", "anon 5\ninactive_file " + std::to_string(gibibyte));
  EXPECT_EQ(available_memory(root), 6 * gibibyte);
  write("sys/fs/cgroup/memory.current", std::to_string(10 * gibibyte));
  EXPECT_EQ(available_memory(root), 0U);
  write("sys/fs/cgroup/memory.max", std::to_string(100 * gibibyte));
  EXPECT_EQ(available_memory(root), 32 * gibibyte);
}

TEST_F(HostFiles, UnknownMemoryIsAnError) {
  EXPECT_THROW(static_cast<void>(available_memory(root)), std::runtime_error);
}

TEST_F(HostFiles, ConditionsDescribeTheSystem) {
  write("etc/os-release", "NAME=\"Ubuntu\"\nPRETTY_NAME=\"Ubuntu 24.04 LTS\"\nID=ubuntu");
  write("proc/sys/kernel/hostname", "node7");
  write("proc/sys/kernel/osrelease", "5.15.1-microsoft-standard-WSL2");
  write("proc/loadavg", "1.25 0.50 0.10 1/100 42");
  write("sys/devices/system/cpu/cpu" + std::to_string(allowed_cpus().front().id) +
            "/cpufreq/scaling_governor",
        "powersave");
  const Conditions conditions = read_conditions(root);
  EXPECT_EQ(conditions.host_name, "node7");
  EXPECT_EQ(conditions.os, "Ubuntu 24.04 LTS");
  EXPECT_EQ(conditions.kernel, "Linux 5.15.1-microsoft-standard-WSL2");
  EXPECT_EQ(conditions.governor, "powersave");
  EXPECT_EQ(conditions.load_average, 1.25);
  EXPECT_TRUE(conditions.wsl);
}

TEST_F(HostFiles, ConditionsThatCannotBeReadAreEmpty) {
  const Conditions conditions = read_conditions(root);
  EXPECT_EQ(conditions.host_name + conditions.os + conditions.kernel + conditions.governor, "");
  EXPECT_EQ(conditions.load_average, std::nullopt);
  EXPECT_FALSE(conditions.wsl);
}

}  // namespace
}  // namespace gpubench::host
