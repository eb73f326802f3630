// A thread keeps four 16-byte loads in flight, adds their 16 floats as a tree, and only then
// widens to double, which cards with slow doubles could not do for every element. The block that
// ends last adds up the blocks' sums in index order, so there is one launch and no float atomic.

#include <algorithm>

#include "kernels/cuda/block_sum.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/resources.hpp"
#include "kernels/split/rows.hpp"
#include "kernels/sum/cuda/sum_kernel.hpp"

namespace gpubench::gpu {
namespace {

constexpr std::size_t sum_threads = 256;
constexpr std::size_t tile_vectors = 4 * sum_threads;
constexpr std::size_t tile_floats = 4 * tile_vectors;

__device__ float add_up(float4 vector) { return (vector.x + vector.y) + (vector.z + vector.w); }

__device__ double thread_sum(const float* values, std::size_t count) {
  const std::size_t tiles = count / tile_floats;
  double sum = 0;
#pragma unroll 1
  for (std::size_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const float4* first =
        reinterpret_cast<const float4*>(values) + (tile * tile_vectors) + threadIdx.x;
    const float4 a = __ldg(first);
    const float4 b = __ldg(first + sum_threads);
    const float4 c = __ldg(first + (2 * sum_threads));
    const float4 d = __ldg(first + (3 * sum_threads));
    sum += add_up({add_up(a), add_up(b), add_up(c), add_up(d)});
  }
  if (blockIdx.x == tiles % gridDim.x) {
    for (std::size_t i = (tiles * tile_floats) + threadIdx.x; i < count; i += sum_threads) {
      sum += values[i];
    }
  }
  return sum;
}

__global__ void __launch_bounds__(sum_threads)
    sum_kernel(const float* values, std::size_t count, double* block_sums, unsigned* arrivals,
               double* sum) {
  __shared__ bool last;
  const double own = block_sum<sum_threads>(thread_sum(values, count));
  if (threadIdx.x == 0) {
    block_sums[blockIdx.x] = own;
    __threadfence();
    // The count wraps to zero at the last block, ready for the next launch.
    last = atomicInc(arrivals, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (last) {
    double part = 0;
    for (unsigned block = threadIdx.x; block < gridDim.x; block += sum_threads) {
      part += __ldcg(block_sums + block);
    }
    const double total = block_sum<sum_threads>(part);
    if (threadIdx.x == 0) {
      *sum = total;
    }
  }
}

}  // namespace

SumKernel::SumKernel(const CudaStream& stream, std::size_t tuning)
    : stream_(stream),
      most_blocks_(tuning * multiprocessors(stream.device())),
      block_sums_(stream.device(), most_blocks_ * sizeof(double)),
      arrivals_(stream.device(), sizeof(unsigned)) {
  const DeviceScope scope(stream.device());
  check(cudaMemsetAsync(arrivals_.get(), 0, sizeof(unsigned), stream.get()), "clearing a counter");
}

void SumKernel::enqueue(const float* values, std::size_t count, double* sum) const {
  const std::size_t blocks = std::min(divide_up(count, tile_floats), most_blocks_);
  const DeviceScope scope(stream_.device());
  launch(sum_kernel, static_cast<unsigned>(blocks), sum_threads, 0, stream_.get(), values, count,
         block_sums_.as<double>(), arrivals_.as<unsigned>(), sum);
}

}  // namespace gpubench::gpu
