#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <optional>
#include <string>

#include "tests/perf/timer.hpp"

namespace gpubench::perf {

/// Samples "matmul" or "sum" by running gpubench-perf-eigen. Where that has not been built beside
/// this program, it skips the benchmark and returns nothing.
[[nodiscard]] std::optional<Timer> native_eigen(benchmark::State& state, const std::string& task,
                                                std::size_t size, int threads);

}  // namespace gpubench::perf
