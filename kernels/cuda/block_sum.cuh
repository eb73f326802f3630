#pragma once

#include <cuda_runtime.h>

#include <cub/block/block_reduce.cuh>

namespace gpubench::gpu {

/// The sum of `value` over a one-dimensional block of `Threads`, in thread 0. Every thread must
/// call it, and a second call needs a barrier before it.
template <int Threads, typename T>
__device__ T block_sum(T value) {
  using Reduce = cub::BlockReduce<T, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  return Reduce(storage).Sum(value);
}

}  // namespace gpubench::gpu
