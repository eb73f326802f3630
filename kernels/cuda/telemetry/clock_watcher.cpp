#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <mutex>
#include <utility>

#include "cpu/host/worker_thread.hpp"
#include "kernels/cuda/telemetry/nvml.hpp"
#include "kernels/solver.hpp"
#include "kernels/telemetry.hpp"

namespace gpubench::gpu {
namespace {

/// Throttling shows only while it lasts, but each query takes the driver's lock.
constexpr std::chrono::milliseconds sample_period{100};

constexpr unsigned long long software_power_cap = 0x4;

/// NVML's other bits (idle, application clocks, sync boost, display) are no fault of the run.
constexpr std::array<std::pair<unsigned long long, const char*>, 4> slowdowns{
    {{software_power_cap, "power cap"},
     {0x8, "hardware slowdown"},
     {0x20 | 0x40, "thermal"},
     {0x80, "power brake"}}};

template <typename Beats>
void keep_extreme(std::optional<unsigned>& extreme, std::optional<unsigned> value, Beats beats) {
  if (value && (!extreme || beats(*value, *extreme))) {
    extreme = value;
  }
}

/// A busy card boosts until it meets its power cap, so the cap alone is no fault. It is one when
/// the clock is over a tenth below where it was earlier in the case.
bool clock_has_fallen(const ClockReport& report, const NvmlReading& reading) {
  return reading.sm_mhz && *reading.sm_mhz * 10 < report.highest_sm_mhz.value_or(0) * 9;
}

void add_reading(ClockReport& report, const NvmlReading& reading) {
  keep_extreme(report.lowest_sm_mhz, reading.sm_mhz, std::less());
  keep_extreme(report.highest_sm_mhz, reading.sm_mhz, std::greater());
  keep_extreme(report.lowest_memory_mhz, reading.memory_mhz, std::less());
  keep_extreme(report.highest_celsius, reading.celsius, std::greater());
  if (!reading.clock_event_reasons) {
    return;
  }
  const auto ignored = clock_has_fallen(report, reading) ? 0 : software_power_cap;
  auto& names =
      report.throttle_reasons ? *report.throttle_reasons : report.throttle_reasons.emplace();
  for (const auto& [bits, name] : slowdowns) {
    if ((*reading.clock_event_reasons & bits & ~ignored) != 0 &&
        std::find(names.begin(), names.end(), name) == names.end()) {
      names.emplace_back(name);
    }
  }
}

}  // namespace

class ClockWatcher::Sampler {
 public:
  Sampler(const std::vector<std::string>& uuids, const std::string& library) {
    for (const std::string& uuid : uuids) {
      reports_.push_back({.uuid = uuid});
    }
    if (uuids.empty()) {
      return;
    }
    try {
      nvml_.emplace(library);
    } catch (const Unavailable&) {
      return;  // The reports stay blank.
    }
    // Not at once: the card has yet to leave its idle clocks.
    worker_.emplace().submit([this, stopped = stop_.get_future()] {
      while (stopped.wait_for(sample_period) == std::future_status::timeout) {
        sample();
      }
    });
  }

  ~Sampler() { stop(); }

  std::vector<ClockReport> finish() {
    stop();
    sample();
    return reports_;
  }

  void pause() {
    sample();
    is_paused_ = true;
  }
  void resume() { is_paused_ = false; }

 private:
  void sample() {
    if (!nvml_ || is_paused_) {
      return;
    }
    const std::scoped_lock guard(sampling_);
    for (ClockReport& report : reports_) {
      add_reading(report, nvml_->read(report.uuid));
    }
  }

  void stop() {
    if (worker_) {
      stop_.set_value();
      worker_.reset();
    }
  }

  std::vector<ClockReport> reports_;
  std::optional<Nvml> nvml_;
  std::mutex sampling_;
  std::atomic<bool> is_paused_ = false;
  std::promise<void> stop_;
  std::optional<host::WorkerThread> worker_;
};

ClockWatcher::ClockWatcher(const std::vector<std::string>& uuids, const std::string& library)
    : sampler_(std::make_unique<Sampler>(uuids, library)) {}

ClockWatcher::~ClockWatcher() = default;

void ClockWatcher::pause() { sampler_->pause(); }

void ClockWatcher::resume() { sampler_->resume(); }

std::vector<ClockReport> ClockWatcher::finish() { return sampler_->finish(); }

}  // namespace gpubench::gpu
