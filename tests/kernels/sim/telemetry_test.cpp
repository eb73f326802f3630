#include "kernels/telemetry.hpp"

#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "tests/kernels/sim/machine.hpp"

namespace gpubench::gpu {
namespace {

using testing::ElementsAre;
using Telemetry = DeviceTest;

std::string uuid_of(std::size_t device) { return discover().devices.at(device).identity; }

ClockReport watch_first_device() { return ClockWatcher({uuid_of(0)}).finish().at(0); }

void wait_for_a_sample() {
  // A second lookup means that the first sample is whole.
  while (cuda_sim::statistics().nvml_lookups < 2) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

/// Which of the clocks, the temperature and the throttling are known.
std::vector<bool> known(const ClockReport& report) {
  return {report.lowest_sm_mhz.has_value(), report.lowest_memory_mhz.has_value(),
          report.highest_celsius.has_value(), report.throttle_reasons.has_value()};
}

TEST_F(Telemetry, ReadingsFollowTheUuidNotTheIndex) {
  simulate({.devices = {{.clocks = {1000, 1100, 40}}, {.clocks = {2000, 2200, 80}}}});
  const auto reports = ClockWatcher({uuid_of(1), "GPU-unknown", uuid_of(0)}).finish();
  ASSERT_EQ(reports.size(), 3U);
  EXPECT_EQ(reports[0].uuid, uuid_of(1));
  EXPECT_EQ(reports[0].highest_sm_mhz, 2000U);
  EXPECT_EQ(reports[0].lowest_memory_mhz, 2200U);
  EXPECT_EQ(reports[0].highest_celsius, 80U);
  EXPECT_THAT(known(reports[1]), testing::Each(false));
  EXPECT_EQ(reports[2].highest_sm_mhz, 1000U);
}

TEST_F(Telemetry, EachQueryMayFailAlone) {
  const auto known_without = [](const std::set<std::string>& calls) {
    simulate({.failing_nvml_calls = calls});
    return known(watch_first_device());
  };
  const std::string reasons = "nvmlDeviceGetCurrentClocksEventReasons";
  EXPECT_THAT(known_without({"nvmlInit_v2"}), testing::Each(false));
  EXPECT_THAT(known_without({"nvmlDeviceGetHandleByUUID"}), testing::Each(false));
  EXPECT_THAT(known_without({"nvmlDeviceGetClockInfo"}), ElementsAre(false, false, true, true));
  EXPECT_THAT(known_without({"nvmlDeviceGetTemperature"}), ElementsAre(true, true, false, true));
  EXPECT_THAT(known_without({reasons}), testing::Each(true));
  EXPECT_THAT(known_without({reasons, "nvmlDeviceGetCurrentClocksThrottleReasons"}),
              ElementsAre(true, true, true, false));
}

TEST_F(Telemetry, WithoutTheLibraryReportsAreBlank) {
  EXPECT_THAT(known(ClockWatcher({uuid_of(0)}, "libm.so.6").finish().at(0)), testing::Each(false));
  simulate({.vendor_libraries = false});
  EXPECT_THAT(known(watch_first_device()), testing::Each(false));
  EXPECT_FALSE(watch_first_device().throttled());
}

TEST_F(Telemetry, OnlySlowdownsCountAsThrottling) {
  cuda_sim::set_clocks(0, {.event_reasons = 0x1 | 0x2 | 0x10 | 0x100});
  EXPECT_FALSE(watch_first_device().throttled());
  cuda_sim::set_clocks(0, {.event_reasons = 0x1ff});
  EXPECT_THAT(watch_first_device().throttle_reasons.value(),
              ElementsAre("hardware slowdown", "thermal", "power brake"));
}

TEST_F(Telemetry, ThePowerCapCountsOnlyWhenTheClockFalls) {
  const auto reasons_after = [](unsigned first_mhz, unsigned last_mhz) {
    simulate({.devices = {{.clocks = {.sm_mhz = first_mhz, .event_reasons = 0x4}}}});
    ClockWatcher watcher({uuid_of(0)});
    wait_for_a_sample();
    cuda_sim::set_clocks(0, {.sm_mhz = last_mhz, .event_reasons = 0x4});
    return watcher.finish().at(0).throttle_reasons.value();
  };
  EXPECT_THAT(reasons_after(1900, 1800), ElementsAre());
  EXPECT_THAT(reasons_after(600, 1800), ElementsAre());
  EXPECT_THAT(reasons_after(1900, 1400), ElementsAre("power cap"));
}

TEST_F(Telemetry, ThrottlingThatEndsBeforeTheCaseDoesIsStillSeen) {
  cuda_sim::set_clocks(0, {.sm_mhz = 900, .celsius = 90, .event_reasons = 0x40});
  ClockWatcher watcher({uuid_of(0)});
  wait_for_a_sample();
  cuda_sim::set_clocks(0, {.sm_mhz = 1800});
  const ClockReport report = watcher.finish().at(0);
  EXPECT_EQ(report.lowest_sm_mhz, 900U);
  EXPECT_EQ(report.highest_sm_mhz, 1800U);
  EXPECT_EQ(report.highest_celsius, 90U);
  EXPECT_THAT(report.throttle_reasons.value(), ElementsAre("thermal"));
}

TEST_F(Telemetry, WhatACardDoesBetweenACasesTurnsIsNotSeen) {
  cuda_sim::set_clocks(0, {.sm_mhz = 1800});
  ClockWatcher watcher({uuid_of(0)});
  watcher.pause();
  cuda_sim::set_clocks(0, {.sm_mhz = 300, .event_reasons = 0x40});
  watcher.pause();
  cuda_sim::set_clocks(0, {.sm_mhz = 1900});
  watcher.resume();
  const ClockReport report = watcher.finish().at(0);
  EXPECT_EQ(report.lowest_sm_mhz, 1800U);
  EXPECT_EQ(report.highest_sm_mhz, 1900U);
  EXPECT_FALSE(report.throttled());
}

}  // namespace
}  // namespace gpubench::gpu
