#include "cpu/matmul/matmul.hpp"

#include "cpu/host/team.hpp"
#include "cpu/library/blas.hpp"
#include "cpu/limits/peak.hpp"
#include "tests/perf/inputs.hpp"
#include "tests/perf/native_eigen.hpp"
#include "tests/perf/paired.hpp"

namespace gpubench::perf {
namespace {

using cpu::Isa;

/// One benchmark's team and matrices.
struct Contest {
  explicit Contest(const benchmark::State& state)
      : threads(static_cast<int>(state.range(1))), team(threads), product(state.range(0)) {}

  void run(benchmark::State& state, Isa isa, const Timer& peer) {
    cpu::SimdMatmul simd(isa, threads);
    compare(state, {.ours = timed([&] { simd.multiply(product.a(), product.b(), product.c()); }),
                    .peer = peer,
                    .work = product.flops(),
                    .peak = cpu::peak_gflops_fp32(isa, threads)});
  }

  template <class Multiply>
  Timer timer_of(Multiply multiply) {
    return timed([this, multiply] { multiply(product.a(), product.b(), product.c(), threads); });
  }

  int threads;
  host::Team team;
  Product product;
};

void run_against_blas(benchmark::State& state, Isa isa) {
  Contest contest(state);
  const auto blas = cpu::blas_info();
  if (!blas || contest.threads > blas->max_threads) {
    return skip(state, "this build has no BLAS that runs so many threads");
  }
  contest.run(state, isa, contest.timer_of(cpu::matmul_blas));
}

void matmul_vs_blas(benchmark::State& state) { run_against_blas(state, cpu::best_isa()); }

void matmul_avx2_vs_blas(benchmark::State& state) {
  const auto blas = cpu::blas_info();
  if (!cpu::is_supported(Isa::avx2) || !blas ||
      (blas->kernel != "Haswell" && blas->kernel != "Zen")) {
    return skip(state, "needs OpenBLAS held to AVX2, by OPENBLAS_CORETYPE=Haswell or Zen");
  }
  run_against_blas(state, Isa::avx2);
}

/// At the default flags, Eigen too uses 128-bit vectors.
void matmul_portable_vs_eigen(benchmark::State& state) {
  Contest contest(state);
  contest.run(state, Isa::portable, contest.timer_of(cpu::matmul_eigen));
}

void matmul_vs_native_eigen(benchmark::State& state) {
  Contest contest(state);
  if (const auto peer = native_eigen(state, "matmul", contest.product.side, contest.threads)) {
    contest.run(state, cpu::best_isa(), *peer);
  }
}

void over(benchmark::internal::Benchmark* benchmark, const std::vector<std::int64_t>& sizes) {
  paired(benchmark->ArgNames({"n", "threads"})->ArgsProduct({sizes, thread_counts()}));
}

void all_sizes(benchmark::internal::Benchmark* benchmark) {
  over(benchmark, {64, 65, 100, 128, 200, 256, 512, 645, 1000, 1024, 1172, 2048, 4096});
}

void some_sizes(benchmark::internal::Benchmark* benchmark) { over(benchmark, {64, 256, 1024}); }

BENCHMARK(matmul_vs_blas)->Apply(all_sizes);
BENCHMARK(matmul_avx2_vs_blas)->Apply(all_sizes);
BENCHMARK(matmul_portable_vs_eigen)->Apply(some_sizes);
BENCHMARK(matmul_vs_native_eigen)->Apply(some_sizes);

}  // namespace
}  // namespace gpubench::perf
