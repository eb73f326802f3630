#pragma once

// The textbook kernels, on CUDA or OpenCL as the placement's devices say, on one device or split
// over several. A run allocates and frees its device memory. Threads may each use a solver of their
// own at once. A size of 0, a placement that is empty or mixes runtimes, and spans that do not fit
// the size throw std::invalid_argument.

#include <cstddef>
#include <memory>

#include "kernels/solver.hpp"

namespace gpubench::gpu {

/// A thread for each output, or for each `elements_per_thread` outputs.
[[nodiscard]] std::unique_ptr<MatmulSolver> open_textbook_matmul(const Placement& placement,
                                                                 std::size_t side);
/// A byte for each cell, and a launch for each step.
[[nodiscard]] std::unique_ptr<LifeSolver> open_textbook_life(const Placement& placement,
                                                             std::size_t side, std::size_t steps);
/// A reduction in each block; the host adds the blocks' sums in double.
[[nodiscard]] std::unique_ptr<SumSolver> open_textbook_sum(const Placement& placement,
                                                           std::size_t length);

/// Device memory needed for each entry of a placement of `devices` entries.
[[nodiscard]] std::size_t textbook_matmul_device_bytes(std::size_t side, std::size_t devices);
[[nodiscard]] std::size_t textbook_life_device_bytes(std::size_t side, std::size_t devices);
[[nodiscard]] std::size_t textbook_sum_device_bytes(std::size_t length, std::size_t devices);

}  // namespace gpubench::gpu
