#include "cpu/host/cpu_use.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "cpu/host/placement.hpp"

namespace gpubench::host {
namespace {

/// Four CPUs after a long build.
CpuUse after_a_build() {
  return {.cpus = {{0, {9000, 5}}, {1, {9000, 5}}, {2, {9000, 5}}, {3, {9000, 5}}},
          .own_seconds = 3,
          .wall_seconds = 100};
}

/// A tenth of a second later, in which the first `busy` of them never rested.
CpuUse later(int busy, double own_cpus = 0) {
  CpuUse use = after_a_build();
  for (auto& [id, ticks] : use.cpus) {
    (id < busy ? ticks.busy : ticks.idle) += 10;
  }
  use.own_seconds += 0.1 * own_cpus;
  use.wall_seconds += 0.1;
  return use;
}

TEST(BusyCpus, WorkThatHasEndedDoesNotCount) {
  EXPECT_EQ(busy_cpus(after_a_build(), later(0), 4), 0);
  EXPECT_EQ(busy_cpus(after_a_build(), later(3), 4), 3);
}

TEST(BusyCpus, ThisProcessDoesNotCount) {
  EXPECT_NEAR(busy_cpus(after_a_build(), later(3, 2), 4).value(), 1, 1e-9);
}

TEST(BusyCpus, UnderAQuotaOnlyAShortageCounts) {
  EXPECT_EQ(busy_cpus(after_a_build(), later(2), 2), 0);
  EXPECT_EQ(busy_cpus(after_a_build(), later(3), 2), 1);
}

TEST(BusyCpus, AKernelThatCountsNothingGivesNoAnswer) {
  EXPECT_EQ(busy_cpus(after_a_build(), after_a_build(), 4), std::nullopt);
  EXPECT_EQ(busy_cpus(read_cpu_use("absent"), read_cpu_use("absent"), 4), std::nullopt);
}

TEST(BusyCpus, OnlyTheAllowedCpusAreRead) {
  const int own = allowed_cpus().front().id;
  const std::filesystem::path stat = testing::TempDir() + "stat-" + std::to_string(getpid());
  std::ofstream(stat) << "cpu  " << own << " 9 9 9 9 9 9 9 0 0\n"
                      << "cpu" << own << " 100 20 3 4000 500 0 0 77 0 0\n"
                      << "cpu99999 1 1 1 1 1 1 1 1 0 0\nintr 5\n";
  const CpuUse use = read_cpu_use(stat);
  std::filesystem::remove(stat);
  ASSERT_EQ(use.cpus.size(), 1U);
  EXPECT_EQ(use.cpus.at(own).busy, 123);
  EXPECT_EQ(use.cpus.at(own).idle, 4500);
}

}  // namespace
}  // namespace gpubench::host
