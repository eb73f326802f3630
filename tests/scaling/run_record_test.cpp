// When two records are of one machine.

#include "scaling/run_record.hpp"

#include <gtest/gtest.h>

namespace gpubench::scaling {
namespace {

const MachineRecord spark{.cpu = {.model = "Arm CPU (implementer 0x41, part 0xfff)",
                                  .logical_cpus = 20,
                                  .physical_cores = 20,
                                  .usable_cpus = 20,
                                  .usable_cores = 20,
                                  .fast_cores = 10},
                          .devices = {{.runtime = "OpenCL", .name = "Radeon", .uuid = "GPU-1"}}};

bool match(const MachineRecord& one, const MachineRecord& other) {
  EXPECT_EQ(!allotment_difference(one, other), !allotment_difference(other, one));
  return !allotment_difference(one, other);
}

TEST(MachineRecords, MatchOnlyForTheSameCpuAndShare) {
  MachineRecord other = spark;
  other.cpu.usable_cpus = 10;
  EXPECT_FALSE(match(spark, other));
  other = spark;
  other.cpu.model = "Arm CPU (implementer 0x41, part 0xeee)";
  EXPECT_FALSE(match(spark, other));
  other = spark;
  other.cpu.fast_cores = 5;
  EXPECT_FALSE(match(spark, other));
  other.cpu.fast_cores.reset();
  EXPECT_TRUE(match(spark, other));
}

TEST(MachineRecords, CountACardOnceAndAnEmulatorNever) {
  MachineRecord other = spark;
  other.devices.push_back({.index = 1, .runtime = "OpenCL", .name = "gfx1100", .uuid = "GPU-1"});
  other.devices.push_back(
      {.index = 2, .runtime = "OpenCL", .name = "FPGA Emulation", .type = DeviceType::Cpu});
  EXPECT_TRUE(match(spark, other));
  other.devices[1].uuid = "GPU-2";
  EXPECT_FALSE(match(spark, other));
}

}  // namespace
}  // namespace gpubench::scaling
