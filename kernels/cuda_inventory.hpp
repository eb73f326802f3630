#pragma once

#include "kernels/inventory.hpp"

namespace gpubench::gpu {

/// As `discover`, without loading OpenCL's drivers, which can take 50 MiB in every process.
[[nodiscard]] Inventory discover_cuda();

}  // namespace gpubench::gpu
