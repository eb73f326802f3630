#pragma once

#include <cstdint>
#include <functional>
#include <limits>

#include "app/process/clock.hpp"
#include "app/record/measurement.hpp"

namespace gpubench::app {

inline constexpr double warm_up_limit_ms = 10'000;

/// The steps of the protocol on one open trial. Sweeps and searches measure through these.
class Sampler {
 public:
  struct Conditions {
    Clock clock;
    double shortest_run_ms = 1;
    double wake_ms =
        0;  ///< How long the trial's devices must work after idling to reach full speed.
    std::function<void()> after_cold_run;
    std::function<void()> evict;  ///< If set, it is called before each run that counts.
    double* waking_ms = nullptr;  ///< If set, the time spent waking devices is added to it.
  };

  Sampler(Trial& trial, Conditions conditions)
      : trial_(&trial), conditions_(std::move(conditions)) {}

  /// Runs up to `count` times unrecorded, and stops early after ten seconds.
  void warm_up(int count);
  /// Runs unrecorded until the devices, which have just worked for `spent_ms`, are awake.
  void wake(double spent_ms = 0);
  /// Times one run, and settles how often a short case repeats inside each later one.
  double probe();
  /// After a pause, such as another trial's turn: one unrecorded run, and on a GPU that has slowed
  /// down, a whole waking. A run too long for the pause to show in needs none.
  void warm_up_again();
  /// Adds a measured run.
  void sample(std::int64_t round);
  /// Validates the trial's output, which must still be that of its last run.
  void validate();

  [[nodiscard]] const Measurement& so_far() const { return measurement_; }
  [[nodiscard]] double fastest_ms() const { return fastest_ms_; }

 private:
  enum class Caches : std::uint8_t { as_they_are, as_asked };

  TimedRun time(std::int64_t iterations, Caches caches = Caches::as_they_are);
  [[nodiscard]] bool is_too_short(double ms) const;
  void repeat_more(double ms);

  Trial* trial_;
  Conditions conditions_;
  double warm_ms_ = 0;  ///< What a run takes at full speed.
  double fastest_ms_ = std::numeric_limits<double>::infinity();
  Measurement measurement_{.check = {.valid = true}};
  std::int64_t iterations_ = 1;
  bool cold_ = true;
  bool needs_waking_ = false;  ///< Waking made it faster after its last pause.
};

}  // namespace gpubench::app
