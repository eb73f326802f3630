// In the simulator a benchmark runs each contender once, at a small size, and reports no figure.

#include "tests/perf/gpu/device.hpp"

namespace gpubench::perf {

GpuSizes gpu_sizes() {
  return {.matmul = {36}, .life = {260}, .sum = {5000}, .life_steps = 3, .transfer_bytes = 1 << 20};
}

void compare(benchmark::State& state, const Pairing& pairing) {
  while (state.KeepRunning()) {
    if (pairing.ours() <= 0 || pairing.peer() <= 0) {
      state.SkipWithError("a contender took no time");
    }
  }
}

void paired(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(1)->UseManualTime();
}

void skip(benchmark::State& state, const char* reason) { state.SkipWithError(reason); }

}  // namespace gpubench::perf
