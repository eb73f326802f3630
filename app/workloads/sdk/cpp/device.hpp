#pragma once

// nvcc includes CUDA's runtime by itself. With another compiler, a variant does its own waiting.

#include <stdexcept>
#include <string>

#include "basics.hpp"

namespace gpubench::detail {

#ifdef CUDART_VERSION
class CudaError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require_success(cudaError_t status) {
  if (status != cudaSuccess) {
    throw CudaError(std::string(cudaGetErrorName(status)) + ": " + cudaGetErrorString(status));
  }
}

inline void wait_for_device() {
  require_success(cudaGetLastError());
  require_success(cudaDeviceSynchronize());
}

inline std::string open_device() {
  int device = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&device); status != cudaSuccess) {
    throw Skip(std::string("no usable GPU (") + cudaGetErrorString(status) + ")");
  }
  cudaDeviceProp properties{};
  require_success(cudaGetDevice(&device));
  require_success(cudaGetDeviceProperties(&properties, device));
  return properties.name;
}

inline void free_device_pool() {
#if CUDART_VERSION >= 11020
  int device = 0;
  cudaMemPool_t pool = nullptr;
  if (cudaGetDevice(&device) == cudaSuccess &&
      cudaDeviceGetDefaultMemPool(&pool, device) == cudaSuccess) {
    cudaMemPoolTrimTo(pool, 0);
  }
  cudaGetLastError();  // Clears the error from a device with no pools.
#endif
}
#else
inline void wait_for_device() {}
inline std::string open_device() { return ""; }
inline void free_device_pool() {}
#endif

}  // namespace gpubench::detail
