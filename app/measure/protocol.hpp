#pragma once

#include <optional>

#include "app/measure/sampler.hpp"

namespace gpubench::app {

/// How often a case runs.
struct Protocol {
  int warm_ups = 3;
  bool wakes_gpus = true;
  int default_runs = 10;
  double shortest_run_ms = 1;  ///< A shorter case repeats inside each run.
  std::optional<int> exact_runs;
  std::optional<double> target_error_percent;
  /// Whether a case that is slow, and costly to pause, may be measured in one piece.
  bool may_skip_turns = true;
  /// Whether each turn gets fresh memory, so that a lucky layout cannot pass for faster code.
  bool reloads_each_turn = false;
  /// A case that seems to take over so many times as long as its old version gets more rounds.
  std::optional<double> slowdown_to_confirm;

  [[nodiscard]] int runs_after(double probe_ms) const;
  /// About how long a case takes whose one run takes `run_ms`.
  [[nodiscard]] double case_ms(double run_ms) const;
  /// Whether the median's 95% interval is as tight as was asked, if anything was.
  [[nodiscard]] bool is_precise(const Measurement& measurement) const;
};

}  // namespace gpubench::app
