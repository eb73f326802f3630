#pragma once

#include <optional>

#include "app/measure/sampler.hpp"

namespace gpubench::app {

/// How often a case runs.
struct Protocol {
  int warm_ups = 3;
  bool wakes_gpus = true;
  int default_runs = 10;
  std::optional<int> exact_runs;
  std::optional<double> target_error_percent;
  /// Whether a case that is slow, and costly to pause, may be measured in one piece.
  bool may_skip_turns = true;

  [[nodiscard]] int runs_after(double probe_ms) const;
  /// About how long a case takes whose one run takes `run_ms`.
  [[nodiscard]] double case_ms(double run_ms) const;
  /// Whether the median's 95% interval is as tight as was asked, if anything was.
  [[nodiscard]] bool is_precise(const Measurement& measurement) const;
};

}  // namespace gpubench::app
