#include "cpu/sum/sum.hpp"

#include "cpu/host/team.hpp"
#include "cpu/limits/peak.hpp"
#include "tests/perf/inputs.hpp"
#include "tests/perf/native_eigen.hpp"
#include "tests/perf/paired.hpp"

namespace gpubench::perf {
namespace {

enum class Build : std::uint8_t { portable, native };

void sum_vs_eigen(benchmark::State& state, Build build) {
  const std::size_t count = std::size_t{1} << state.range(0);
  const auto threads = static_cast<int>(state.range(1));
  const host::Team team(threads);
  host::Buffer<float> x;
  const std::optional<Timer> peer =
      build == Build::native
          ? native_eigen(state, "sum", count, threads)
          : timed([&] { benchmark::DoNotOptimize(cpu::sum_eigen(x.span(), threads)); });
  if (!peer) {
    return;
  }
  // Memory is the limit only for an input that is far larger than the caches.
  const std::size_t bytes = count * sizeof(float);
  const double peak = bytes > 8 * host::topology().l3_bytes ? cpu::read_bandwidth_gbs(threads) : 0;
  x = fractions<float>(count);
  const cpu::Isa isa = cpu::best_isa();
  compare(state,
          {.ours = timed([&] { benchmark::DoNotOptimize(cpu::sum_simd(x.span(), isa, threads)); }),
           .peer = *peer,
           .work = static_cast<double>(bytes),
           .peak = peak});
}

void sizes(benchmark::internal::Benchmark* benchmark) {
  paired(benchmark->ArgNames({"log2n", "threads"})->ArgsProduct({{16, 22, 28}, thread_counts()}));
}

BENCHMARK_CAPTURE(sum_vs_eigen, portable, Build::portable)->Apply(sizes);
BENCHMARK_CAPTURE(sum_vs_eigen, native, Build::native)->Apply(sizes);

}  // namespace
}  // namespace gpubench::perf
