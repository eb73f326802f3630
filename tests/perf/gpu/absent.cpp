#include "tests/perf/paired.hpp"

namespace gpubench::perf {
namespace {

void gpu_benchmarks(benchmark::State& state) { skip(state, "this build has no CUDA"); }

BENCHMARK(gpu_benchmarks);

}  // namespace
}  // namespace gpubench::perf
