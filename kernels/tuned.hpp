#pragma once

// The fast CUDA solvers: our tuned kernels, and NVIDIA's libraries. Each keeps its handles, threads
// and buffers from run to run, and nothing derived from the input.

#include <cstddef>
#include <memory>

#include "cpu/matrix_view.hpp"
#include "kernels/solver.hpp"

namespace gpubench::gpu {

/// Tuned kernels behind a transfer pipeline, on one CUDA device or split over several.
[[nodiscard]] std::unique_ptr<MatmulSolver> open_tuned_matmul(const Placement& placement,
                                                              std::size_t side);
[[nodiscard]] std::unique_ptr<LifeSolver> open_tuned_life(const Placement& placement,
                                                          std::size_t side, std::size_t steps);
/// The input streams through the devices, so it may be larger than their memory.
[[nodiscard]] std::unique_ptr<SumSolver> open_tuned_sum(const Placement& placement,
                                                        std::size_t length);

/// A product's place in a sum of products.
struct Term {
  bool first = true;
  bool last = true;
};
/// run(a, b, c, term): adds a · b to a sum that stays on the device, and reaches `c` with the last
/// term. All are rectangles in host memory, none empty; the terms of one sum may differ in depth.
using ProductSumSolver = Solver<cpu::MatrixView<const float>, cpu::MatrixView<const float>,
                                cpu::MatrixView<float>, Term>;
/// The tuned matmul on one device, which must have room for all three matrices.
[[nodiscard]] std::unique_ptr<ProductSumSolver> open_tuned_product_sum(int device);

/// cuBLAS SGEMM in true FP32, with plain copies, on one device. Throws Unavailable, with the
/// reason, where cuBLAS does not load.
[[nodiscard]] std::unique_ptr<MatmulSolver> open_library_matmul(const Placement& placement,
                                                                std::size_t side);
/// CUB's device-wide sum, with plain copies, on one device.
[[nodiscard]] std::unique_ptr<SumSolver> open_library_sum(const Placement& placement,
                                                          std::size_t length);

/// The most device memory taken for each entry of a placement of `devices` entries.
[[nodiscard]] std::size_t tuned_matmul_device_bytes(std::size_t side, std::size_t devices);
[[nodiscard]] std::size_t tuned_life_device_bytes(std::size_t side, std::size_t devices);
[[nodiscard]] std::size_t tuned_sum_device_bytes(std::size_t length, std::size_t devices);
[[nodiscard]] std::size_t library_matmul_device_bytes(std::size_t side);
[[nodiscard]] std::size_t library_sum_device_bytes(std::size_t length);

}  // namespace gpubench::gpu
