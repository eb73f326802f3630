#pragma once

#include <vector>

#include "app/model/hardware.hpp"
#include "app/model/trial.hpp"
#include "app/model/variant.hpp"
#include "kernels/telemetry.hpp"

namespace gpubench::app {

/// Watches the clocks of the NVIDIA cards that a case may run on, from now until `stop`.
class ThrottleWatch {
 public:
  ThrottleWatch(const Variant& variant, const Trial& trial, const Hardware& hardware);

  void pause() { watcher_.pause(); }
  void resume() { watcher_.resume(); }
  void stop() { reports_ = watcher_.finish(); }

  /// Leaves out the cards that, by `findings`, the case did not run on.
  [[nodiscard]] std::vector<gpu::ClockReport> reports(const Findings& findings) const;

 private:
  const Hardware* hardware_;
  gpu::ClockWatcher watcher_;
  std::vector<gpu::ClockReport> reports_;
};

}  // namespace gpubench::app
