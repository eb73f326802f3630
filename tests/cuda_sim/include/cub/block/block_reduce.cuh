#pragma once

#include <cuda_runtime.h>

namespace cub {

/// As in CUB, only thread 0 gets the sum, and the storage needs a barrier before it is used again.
template <typename T, int Threads>
class BlockReduce {
 public:
  struct TempStorage {
    T values[Threads];
  };

  explicit BlockReduce(TempStorage& storage) : storage_(storage) {}

  T Sum(T value) {
    storage_.values[threadIdx.x] = value;
    __syncthreads();
    return threadIdx.x == 0 ? tree_sum(0, Threads) : value;
  }

 private:
  T tree_sum(int first, int count) const {
    const int half = count / 2;
    return half == 0 ? storage_.values[first]
                     : tree_sum(first, half) + tree_sum(first + half, count - half);
  }

  TempStorage& storage_;
};

}  // namespace cub
