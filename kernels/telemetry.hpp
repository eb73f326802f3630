#pragma once

// What NVIDIA's tools can see of a case: named ranges for profilers, and the card's clocks.

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gpubench::gpu {

/// Names a stretch of this thread's time in Nsight Systems. Costs nothing with no profiler.
class ProfilerRange {
 public:
  explicit ProfilerRange(const char* name);
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

/// One card while a case ran. A value is missing where NVML would not give it (MIG, WSL).
struct ClockReport {
  std::string uuid;
  std::optional<unsigned> lowest_sm_mhz;
  std::optional<unsigned> highest_sm_mhz;
  std::optional<unsigned> lowest_memory_mhz;
  std::optional<unsigned> highest_celsius;
  /// What slowed the card ("power cap", "thermal", ...); empty if nothing did.
  std::optional<std::vector<std::string>> throttle_reasons;

  [[nodiscard]] bool throttled() const { return throttle_reasons && !throttle_reasons->empty(); }
};

/// Samples cards through NVML, from a thread that sleeps between samples, until `finish`.
class ClockWatcher {
 public:
  /// `uuids` as NVML writes them: "GPU-" and 8-4-4-4-12 hex digits. Never fails for want of NVML.
  explicit ClockWatcher(const std::vector<std::string>& uuids,
                        const std::string& library = "libnvidia-ml.so.1");
  ~ClockWatcher();

  /// Takes a sample, and then none until `resume`: for while the card idles or runs another case.
  void pause();
  void resume();

  /// Takes a last sample, unless paused, and stops. A report for each UUID, in the order given.
  [[nodiscard]] std::vector<ClockReport> finish();

 private:
  class Sampler;
  std::unique_ptr<Sampler> sampler_;
};

}  // namespace gpubench::gpu
