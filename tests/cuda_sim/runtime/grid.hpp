#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <optional>
#include <random>
#include <string>

#include "tests/cuda_sim/control.hpp"

namespace cuda_sim {

/// Runs every thread of a launch, one block after another, and returns the fault that stopped it.
[[nodiscard]] std::optional<std::string> run_grid(const cudaLaunchConfig_t& config,
                                                  const std::function<void()>& thread, Order order,
                                                  std::mt19937_64& random);

}  // namespace cuda_sim
