#pragma once

// What a workload asks of devices: host memory in, host memory out, whatever the back end.

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

namespace gpubench::gpu {

/// Where one call's time went. Where phases overlap, `compute_ms` is still the kernels' own time
/// (the slowest device's, with several).
struct Phases {
  double alloc_ms = 0;
  double upload_ms = 0;
  double compute_ms = 0;
  double download_ms = 0;
};

/// Where and how a solver runs.
struct Placement {
  std::vector<int> devices;  ///< Inventory indexes, all of one runtime; they may repeat.
  bool peer_access = true;
  int elements_per_thread = 1;  ///< Textbook kernels only.
};

/// A device call failed.
class DeviceError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// The case cannot run here (out of device memory, a library that does not load): a skip.
class Unavailable : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// One way to solve one size of problem. Opening it builds contexts, compiles kernels and checks
/// peer links; `run` does all the rest, and returns with every device idle.
template <typename... Data>
class Solver {
 public:
  Solver() = default;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  virtual Phases run(Data... data) = 0;
};

/// run(a, b, c): c = a · b, row-major squares.
using MatmulSolver = Solver<std::span<const float>, std::span<const float>, std::span<float>>;
/// run(grid, result): a byte per cell, row-major, on a torus.
using LifeSolver = Solver<std::span<const std::uint8_t>, std::span<std::uint8_t>>;
/// run(values, sum)
using SumSolver = Solver<std::span<const float>, double&>;

}  // namespace gpubench::gpu
