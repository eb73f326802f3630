#pragma once

// Cholesky solves and inverses on NVIDIA's libraries, which load on first use. A solver keeps its
// handles and device memory from run to run, and nothing derived from the input.

#include <cstddef>
#include <memory>
#include <span>

#include "kernels/solver.hpp"

namespace gpubench::gpu {

struct CholeskyJob {
  std::size_t order = 0;
  std::size_t right_hand_sides = 0;  ///< With none, the job is to invert.

  [[nodiscard]] bool inverts() const { return right_hand_sides == 0; }
};

/// run(a, rhs), column-major and in place. The lower triangle of `a` holds the matrix. A solve
/// leaves the solutions in `rhs`. An inverse leaves that triangle of A⁻¹ in `a`, and anything in
/// the other. Throws cpu::NotPositiveDefinite, and then leaves both as they were.
using CholeskySolver = Solver<std::span<double>, std::span<double>>;

// Both throw Unavailable, with the reason, where the library is not in the build or does not load.

/// cuSOLVER, on one device.
[[nodiscard]] std::unique_ptr<CholeskySolver> open_library_cholesky(const Placement& placement,
                                                                    const CholeskyJob& job);
/// cusolverMg. Tiles of `tile` columns are dealt out to the devices in turn; a matrix that is too
/// small to give each device a whole one is cut into narrower tiles.
[[nodiscard]] std::unique_ptr<CholeskySolver> open_multi_cholesky(const Placement& placement,
                                                                  const CholeskyJob& job,
                                                                  std::size_t tile);

/// Device memory needed for each entry of a placement. The libraries state their workspace only
/// once a device has started, so that part is an estimate.
[[nodiscard]] std::size_t library_cholesky_device_bytes(const CholeskyJob& job);
[[nodiscard]] std::size_t multi_cholesky_device_bytes(const CholeskyJob& job, std::size_t devices,
                                                      std::size_t tile);

}  // namespace gpubench::gpu
