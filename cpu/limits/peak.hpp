#pragma once

#include "cpu/isa.hpp"

// What this machine can do at best, measured: each is the best of several short runs.
namespace gpubench::cpu {

/// Independent multiply-adds that never leave the registers.
[[nodiscard]] double peak_gflops_fp32(Isa isa, int threads);
[[nodiscard]] double peak_gflops_fp64(Isa isa, int threads);
/// The tuned sum, which only memory limits, over a buffer several times the size of the caches.
[[nodiscard]] double read_bandwidth_gbs(int threads);

}  // namespace gpubench::cpu
