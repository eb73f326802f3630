#pragma once

#include <benchmark/benchmark.h>

#include "tests/perf/timer.hpp"

// Single timings move by several percent, so two contenders are only ever compared within a pair
// of samples taken back to back:
//
//   void scan_vs_std(benchmark::State& state) {
//     compare(state, {.ours = timed(…), .peer = timed(…), .work = bytes});
//   }
//   BENCHMARK(scan_vs_std)->Apply(paired);
namespace gpubench::perf {

struct Pairing {
  Timer ours;
  Timer peer;
  double work = 0;  ///< Operations, cells or bytes in one run.
  double peak = 0;  ///< The machine's measured limit, in 10⁹ of those a second; 0 for none.
};

/// Warms both up, then samples them in alternating order, for half a second and at least five
/// pairs. The time shown is our median, and the counters are:
///   ratio       the median of peer time / our time, so above 1 when ours is faster
///   ours, peer  median rates, in 10⁹ units of work a second
///   of_peak     our rate over the peak
void compare(benchmark::State& state, const Pairing& pairing);

/// The settings that a benchmark needs in order to call compare().
void paired(benchmark::internal::Benchmark* benchmark);

/// Marks the benchmark as not run, and says why.
void skip(benchmark::State& state, const char* reason);

}  // namespace gpubench::perf
