#pragma once

// What nvcc gives device code. One CUDA thread runs at a time, so shared memory is a static
// variable and an atomic is a plain update.

#include <math.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#define __global__
#define __device__
#define __host__
#define __shared__ static
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  unsigned x, y, z;
};

struct alignas(16) float4 {
  float x, y, z, w;
};

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

inline uint3 threadIdx;
inline uint3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;
inline constexpr int warpSize = 32;

namespace cuda_sim {

void* dynamic_shared();
unsigned lane();

/// Waits for the lanes in `mask`, and returns the `value` of lane `source`.
std::uint64_t exchange(unsigned mask, std::uint64_t value, unsigned source);

/// cp.async of 16 bytes. `to` holds garbage until the thread waits.
void copy_async(void* to, const void* from);
void wait_for_copies();

template <typename T>
T shuffle(unsigned mask, T value, unsigned source) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  bits = exchange(mask, bits, source);
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

}  // namespace cuda_sim

void __syncthreads();

inline void __threadfence() {}

inline void __syncwarp(unsigned mask = ~0U) { cuda_sim::exchange(mask, 0, cuda_sim::lane()); }

template <typename T>
T __shfl_sync(unsigned mask, T value, int source) {
  return cuda_sim::shuffle(mask, value, source & 31);
}

template <typename T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance) {
  const unsigned lane = cuda_sim::lane();
  return cuda_sim::shuffle(mask, value, lane >= distance ? lane - distance : lane);
}

template <typename T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance) {
  const unsigned lane = cuda_sim::lane();
  return cuda_sim::shuffle(mask, value, lane + distance < 32 ? lane + distance : lane);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((((std::uint64_t{high} << 32) | low) << (shift & 31)) >> 32);
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>(((std::uint64_t{high} << 32) | low) >> (shift & 31));
}

template <typename T>
T __ldg(const T* address) {
  return *address;
}

template <typename T>
T __ldcg(const T* address) {
  return *address;
}

template <typename T>
T atomicAdd(T* address, T value) {
  return std::exchange(*address, *address + value);
}

inline unsigned atomicInc(unsigned* address, unsigned last) {
  return std::exchange(*address, *address >= last ? 0 : *address + 1);
}
