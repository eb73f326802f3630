#pragma once

#include <limits>
#include <utility>

#include "app/process/clock.hpp"

namespace gpubench::app {

/// An amount of time, which runs from now.
class Budget {
 public:
  explicit Budget(Clock clock, double ms = std::numeric_limits<double>::infinity())
      : clock_(std::move(clock)), total_ms_(ms), start_ms_(clock_()) {}

  /// Takes time that has passed off what is spent.
  void refund(double ms) { start_ms_ += ms; }

  [[nodiscard]] double spent_ms() const { return clock_() - start_ms_; }
  [[nodiscard]] double left_ms() const { return total_ms_ - spent_ms(); }
  /// Until it is overrun by a quarter. Work that was begun in time may go on till then.
  [[nodiscard]] double ms_to_cutoff() const { return (1.25 * total_ms_) - spent_ms(); }

 private:
  Clock clock_;
  double total_ms_;
  double start_ms_;
};

}  // namespace gpubench::app
