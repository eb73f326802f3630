#pragma once

#include <benchmark/benchmark.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "tests/perf/timer.hpp"

namespace gpubench::perf {

struct Cost {
  double seconds = 0;
  double peak_mib = 0;
};

using InFolder = std::function<void(const std::filesystem::path&)>;

/// Of `work` in a child process, so that its peak memory is its own. Nothing if it fails.
inline std::optional<Cost> cost_in_child(const InFolder& prepare, const InFolder& work) {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("gpubench-perf-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  prepare(folder);
  int status = -1;
  rusage usage{};
  const double seconds = seconds_of([&] {
    const pid_t child = fork();
    if (child == 0) {
      work(folder);
      _exit(0);
    }
    wait4(child, &status, 0, &usage);
  });
  std::filesystem::remove_all(folder);
  return status == 0 ? std::optional(Cost{seconds, static_cast<double>(usage.ru_maxrss) / 1024})
                     : std::nullopt;
}

/// At the benchmark's first argument. Its counters are:
///   peak_mib  the peak resident memory of the process that did it
///   growth    its time over that at a tenth of the argument, so 10 when the cost is linear
inline void report_growth(benchmark::State& state,
                          const std::function<std::optional<Cost>(std::int64_t)>& cost_at) {
  for ([[maybe_unused]] const auto iteration : state) {
    const auto tenth = cost_at(state.range(0) / 10);
    const auto whole = cost_at(state.range(0));
    if (!tenth || !whole) {
      state.SkipWithError("it failed");
      return;
    }
    state.SetIterationTime(whole->seconds);
    state.counters["peak_mib"] = whole->peak_mib;
    state.counters["growth"] = whole->seconds / tenth->seconds;
  }
}

}  // namespace gpubench::perf
