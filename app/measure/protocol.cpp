#include "app/measure/protocol.hpp"

#include <algorithm>

#include "scaling/statistics.hpp"

namespace gpubench::app {

int Protocol::runs_after(double probe_ms) const {
  if (exact_runs) {
    return *exact_runs;
  }
  if (probe_ms > 60'000) {
    return 3;
  }
  return probe_ms > 30'000 ? 5 : default_runs;
}

double Protocol::case_ms(double run_ms) const {
  return std::min(warm_ups * run_ms, warm_up_limit_ms + run_ms) +
         ((1 + runs_after(run_ms)) * std::max(run_ms, shortest_run_ms));
}

bool Protocol::is_precise(const Measurement& measurement) const {
  if (!target_error_percent) {
    return true;
  }
  const scaling::Statistics times = scaling::summarise(measurement.times());
  const double allowed = times.median * *target_error_percent / 100;
  return times.runs >= scaling::fewest_runs_for_interval &&
         times.median_high - times.median <= allowed && times.median - times.median_low <= allowed;
}

}  // namespace gpubench::app
