#pragma once

#include <cstdint>
#include <functional>

#include "app/process/clock.hpp"
#include "app/record/measurement.hpp"

namespace gpubench::app {

inline constexpr double warm_up_limit_ms = 10'000;
/// A shorter case repeats inside each run.
inline constexpr double shortest_run_ms = 1;
/// With fewer, no pair of runs holds the median with 95% confidence.
inline constexpr int fewest_runs_for_interval = 6;

/// The steps of the protocol on one open trial. Every mode measures through these.
class Sampler {
 public:
  /// `wake_ms` is how long the trial's devices must work after idling to reach full speed.
  Sampler(Trial& trial, Clock clock, double wake_ms, std::function<void()> after_cold_run)
      : trial_(&trial),
        clock_(std::move(clock)),
        wake_ms_(wake_ms),
        after_cold_run_(std::move(after_cold_run)) {}

  /// Runs up to `count` times unrecorded, and stops early after ten seconds.
  void warm_up(int count);
  /// After the cold run: runs unrecorded until the devices are awake.
  void wake();
  /// Times one run, and settles how often a short case repeats inside each later one.
  double probe();
  /// After a pause, such as another trial's turn: one unrecorded run, and on a GPU more until it is
  /// as fast as in the probe. A run too long for the pause to show in needs none.
  void warm_up_again();
  /// Adds a measured run. The first is validated.
  void sample();
  /// Validates the last run, which must be the last thing that the trial ran.
  Measurement finish();

  [[nodiscard]] const Measurement& so_far() const { return measurement_; }

 private:
  TimedRun time(std::int64_t iterations);
  void repeat_more(double ms);

  Trial* trial_;
  Clock clock_;
  double wake_ms_;
  std::function<void()> after_cold_run_;
  double warm_ms_ = 0;  ///< What a run takes at full speed.
  Measurement measurement_;
  std::int64_t iterations_ = 1;
  bool cold_ = true;
};

}  // namespace gpubench::app
