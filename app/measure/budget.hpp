#pragma once

#include <limits>
#include <utility>

#include "app/process/clock.hpp"

namespace gpubench::app {

/// An amount of time, which runs from now.
class Budget {
 public:
  /// With no cutoff, work that was begun in time is always finished.
  explicit Budget(Clock clock, double ms = never, bool has_cutoff = true)
      : clock_(std::move(clock)),
        total_ms_(ms),
        cutoff_ms_(has_cutoff ? 1.25 * ms : never),
        start_ms_(clock_()) {}

  /// Takes time that has passed off what is spent.
  void refund(double ms) { start_ms_ += ms; }

  [[nodiscard]] double spent_ms() const { return clock_() - start_ms_; }
  [[nodiscard]] double left_ms() const { return total_ms_ - spent_ms(); }
  /// Until it is overrun by a quarter. Work that was begun in time may go on till then.
  [[nodiscard]] double ms_to_cutoff() const { return cutoff_ms_ - spent_ms(); }

 private:
  static constexpr double never = std::numeric_limits<double>::infinity();

  Clock clock_;
  double total_ms_;
  double cutoff_ms_;
  double start_ms_;
};

}  // namespace gpubench::app
