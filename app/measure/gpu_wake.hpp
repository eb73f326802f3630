#pragma once

#include <optional>
#include <set>
#include <vector>

#include "app/model/hardware.hpp"
#include "app/model/trial.hpp"
#include "app/model/variant.hpp"

namespace gpubench::app {

/// An idle card lowers its clocks and its link's speed, and needs work to raise them again. This
/// tracks whether the case before has just done that work.
class GpuWake {
 public:
  explicit GpuWake(const Hardware& hardware) : hardware_(&hardware) {}

  [[nodiscard]] bool uses_gpu(const Variant& variant) const {
    return is_on_gpu(variant, *hardware_) && !on_cpu_.contains(variant.family);
  }

  /// How long the variant's devices take to wake; 0 on a CPU.
  [[nodiscard]] double wake_ms(const Variant& variant) const {
    return uses_gpu(variant) ? hardware_->gpu_wake_ms : 0;
  }

  /// Variants that choose their own device are taken to choose the same one.
  [[nodiscard]] bool is_awake(const Variant& variant, double now_ms) const {
    return last_ms_ && now_ms - *last_ms_ < longest_pause_ms && variant.devices == devices_;
  }

  /// Call it after any variant's runs.
  void ran(const Variant& variant, double now_ms) {
    devices_ = variant.devices;
    last_ms_ = uses_gpu(variant) ? std::optional(now_ms) : std::nullopt;
  }

  /// A GPU variant that has fallen back to the CPU has no card to wake.
  void learn(const Variant& variant, const Findings& findings) {
    if (findings.on_gpu.value_or(true)) {
      on_cpu_.erase(variant.family);
    } else {
      on_cpu_.insert(variant.family);
    }
  }

 private:
  static constexpr double longest_pause_ms = 50;

  const Hardware* hardware_;
  std::set<const Family*> on_cpu_;
  std::vector<int> devices_;
  std::optional<double> last_ms_;
};

}  // namespace gpubench::app
