#include <benchmark/benchmark.h>

#include "cpu/host/topology.hpp"
#include "cpu/library/blas.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  benchmark::AddCustomContext("cpu", gpubench::host::topology().model);
  if (const auto blas = gpubench::cpu::blas_info()) {
    benchmark::AddCustomContext("blas", blas->library + ", kernel " + blas->kernel);
    if (!blas->warning.empty()) {
      benchmark::AddCustomContext("warning", blas->warning);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
