#pragma once

// Kernels launch through this file alone, so that the same sources also compile as plain C++ for
// the simulator in tests/cuda_sim/. Keep kernels in anonymous namespaces: only there does
// AddressSanitizer guard their shared arrays.

#include <cuda_runtime.h>

#include <cstddef>

#include "kernels/cuda/check.hpp"

namespace gpubench::gpu {

/// Queues `kernel` on `stream`, whose device must be current.
template <typename... Parameters, typename... Arguments>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, std::size_t shared_bytes,
            cudaStream_t stream, Arguments... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = grid;
  config.blockDim = block;
  config.dynamicSmemBytes = shared_bytes;
  config.stream = stream;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "a kernel launch");
}

/// The `shared_bytes` given to `launch`, aligned to 16.
template <typename T>
__device__ T* dynamic_shared() {
#ifdef __CUDACC__
  extern __shared__ __align__(16) unsigned char dynamic_shared_bytes[];
  return reinterpret_cast<T*>(dynamic_shared_bytes);
#else
  return static_cast<T*>(cuda_sim::dynamic_shared());
#endif
}

}  // namespace gpubench::gpu
