#pragma once

#include <cstdint>
#include <vector>

#include "app/model/trial.hpp"
#include "kernels/telemetry.hpp"

namespace gpubench::app {

/// One measured run, per repetition.
struct TimedRun {
  double ms = 0;
  std::int64_t iterations = 1;
  Breakdown breakdown;
  std::int64_t round = 0;
};

struct Measurement {
  double cold_ms = 0;
  std::vector<TimedRun> runs;
  Check check;            ///< Valid only if the probe and the last run both were.
  double control_ms = 0;  ///< As in `scaling::CaseNote`.
  Findings findings;
  std::vector<gpu::ClockReport> clocks;

  [[nodiscard]] std::vector<double> times() const {
    std::vector<double> all;
    all.reserve(runs.size());
    for (const TimedRun& run : runs) {
      all.push_back(run.ms);
    }
    return all;
  }
};

}  // namespace gpubench::app
