#include "cpu/sum/sum.hpp"

#include "cpu/host/team.hpp"
#include "tests/perf/inputs.hpp"
#include "tests/perf/native_eigen.hpp"
#include "tests/perf/paired.hpp"

namespace gpubench::perf {
namespace {

enum class Peer : std::uint8_t { eigen, native_eigen, reading };

/// Brings in every cache line, and does nothing with it.
void only_read(std::span<const float> x) {
  const volatile float* const values = x.data();
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < x.size(); i += 64 / sizeof(float)) {
    [[maybe_unused]] const float value = values[i];
  }
}

void sum_vs(benchmark::State& state, Peer peer) {
  const std::size_t count = std::size_t{1} << state.range(0);
  const auto threads = static_cast<int>(state.range(1));
  const host::Team team(threads);
  const auto x = fractions<float>(count);
  const cpu::Isa isa = cpu::best_isa();
  const Timer ours =
      timed([&] { benchmark::DoNotOptimize(cpu::sum_simd(x.span(), isa, threads)); });
  std::optional<Timer> theirs;
  if (peer == Peer::eigen) {
    theirs = timed([&] { benchmark::DoNotOptimize(cpu::sum_eigen(x.span(), threads)); });
  } else if (peer == Peer::native_eigen) {
    theirs = native_eigen(state, "sum", count, threads);
  } else {
    theirs = timed([&] { only_read(x.span()); });
  }
  if (theirs) {
    compare(state,
            {.ours = ours, .peer = *theirs, .work = static_cast<double>(x.span().size_bytes())});
  }
}

void sizes(benchmark::internal::Benchmark* benchmark) {
  paired(benchmark->ArgNames({"log2n", "threads"})->ArgsProduct({{16, 22, 28}, thread_counts()}));
}

BENCHMARK_CAPTURE(sum_vs, eigen, Peer::eigen)->Apply(sizes);
BENCHMARK_CAPTURE(sum_vs, native_eigen, Peer::native_eigen)->Apply(sizes);
BENCHMARK_CAPTURE(sum_vs, reading, Peer::reading)->Apply(sizes);

}  // namespace
}  // namespace gpubench::perf
