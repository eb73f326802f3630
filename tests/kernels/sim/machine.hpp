#pragma once

#include "tests/cuda_sim/control.hpp"
#include "tests/kernels/support.hpp"

namespace gpubench::gpu {

/// Checks that the simulated machine is clean, and replaces it, with no notes waiting.
void simulate(const cuda_sim::Config& config);

}  // namespace gpubench::gpu
