// Each kernel here has a right form and a planted fault, and the simulator must tell them apart.

#include <numeric>

#include "kernels/cuda/block_sum.cuh"
#include "kernels/cuda/launch.cuh"
#include "tests/cuda_sim/fixture.hpp"

namespace cuda_sim {
namespace {

using gpubench::gpu::launch;
using testing::Each;
using testing::ElementsAre;

constexpr int threads = 96;

__global__ void number_threads(int* out) {
  const unsigned block = (((blockIdx.z * gridDim.y) + blockIdx.y) * gridDim.x) + blockIdx.x;
  const unsigned thread = (((threadIdx.z * blockDim.y) + threadIdx.y) * blockDim.x) + threadIdx.x;
  const unsigned index = (block * blockDim.x * blockDim.y * blockDim.z) + thread;
  out[index] = static_cast<int>(index);
}

/// Without its barrier this is still right when threads run in forward order.
__global__ void broadcast(int* out, bool barrier) {
  int* shared = gpubench::gpu::dynamic_shared<int>();
  if (threadIdx.x == 0) {
    *shared = 7;
  }
  if (barrier) {
    __syncthreads();
  }
  out[threadIdx.x] = *shared;
}

__global__ void sum_warps(int* out) {
  int value = static_cast<int>(threadIdx.x);
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(~0U, value, distance);
  }
  out[threadIdx.x] = __shfl_sync(~0U, value, 0);
}

__global__ void sum_twice(int* out, bool barrier) {
  const int first = gpubench::gpu::block_sum<threads>(1);
  if (barrier) {
    __syncthreads();
  }
  const int second = gpubench::gpu::block_sum<threads>(2);
  if (threadIdx.x == 0) {
    out[0] = first;
    out[1] = second;
  }
}

__global__ void copy_through_shared(int* values, bool wait) {
  __shared__ __align__(16) int tile[4];
  copy_async(tile, values);
  if (wait) {
    wait_for_copies();
  }
  std::copy_n(tile, 4, values);
}

__global__ void half_reach_a_barrier() {
  if (threadIdx.x % 2 == 0) {
    __syncthreads();
  }
}

__global__ void one_lane_skips_a_shuffle() {
  if (threadIdx.x != 5) {
    __shfl_up_sync(~0U, 1, 1);
  }
}

__global__ void write_global(int* out, int index) { out[index] = 1; }

__global__ void write_shared(int* out, int index) {
  __shared__ int tile[8];
  tile[index] = 1;
  __syncthreads();
  *out = tile[0];
}

__global__ void load_vector(int* values, int offset) {
  const uint4* vector = reinterpret_cast<const uint4*>(values + offset);
  values[0] = static_cast<int>(vector->w);
}

class Kernels : public SimulatorTest {
 protected:
  template <typename... Arguments>
  std::vector<int> run(Order order, std::size_t count, void (*kernel)(int*, Arguments...),
                       Arguments... arguments) {
    restart({.order = order});
    cudaStream_t stream = new_stream();
    int* out = new_ints(count);
    launch(kernel, 1, threads, sizeof(int), stream, out, arguments...);
    return download(out, count, stream);
  }
};

TEST_F(Kernels, EveryThreadOfAThreeDimensionalGridRuns) {
  std::vector<int> expected(std::size_t{24} * 30);
  std::iota(expected.begin(), expected.end(), 0);
  for (const Order order : {Order::forward, Order::reverse, Order::random}) {
    restart({.order = order});
    cudaStream_t stream = new_stream();
    int* out = new_ints(expected.size());
    launch(number_threads, dim3(2, 3, 4), dim3(5, 3, 2), 0, stream, out);
    EXPECT_EQ(download(out, expected.size(), stream), expected);
  }
}

TEST_F(Kernels, AMissingBarrierShowsInReverseAndRandomOrder) {
  for (const Order order : {Order::reverse, Order::random}) {
    EXPECT_THAT(run(order, threads, broadcast, true), Each(7));
    EXPECT_THAT(run(order, threads, broadcast, false), testing::Not(Each(7)));
  }
}

TEST_F(Kernels, ShufflesStayWithinTheirWarp) {
  for (const Order order : {Order::forward, Order::reverse, Order::random}) {
    const std::vector<int> sums = run(order, threads, sum_warps);
    for (int thread = 0; thread < threads; ++thread) {
      EXPECT_EQ(sums[thread], 496 + (thread / 32 * 1024));
    }
  }
}

TEST_F(Kernels, ReusingABlockSumNeedsABarrier) {
  EXPECT_THAT(run(Order::reverse, 2, sum_twice, true), ElementsAre(threads, 2 * threads));
  EXPECT_NE(run(Order::reverse, 2, sum_twice, false)[0], threads);
}

TEST_F(Kernels, AnAsynchronousCopyLandsOnlyAfterItsWait) {
  cudaStream_t stream = new_stream();
  int* values = new_ints(4);
  cudaMemsetAsync(values, 1, 4 * sizeof(int), stream);
  launch(copy_through_shared, 1, 1, 0, stream, values, true);
  EXPECT_THAT(download(values, 4, stream), Each(0x01010101));
  launch(copy_through_shared, 1, 1, 0, stream, values, false);
  EXPECT_THAT(download(values, 4, stream), Each(-1));
}

TEST_F(Kernels, ABarrierOrShuffleThatSomeThreadsSkipIsAFault) {
  for (const auto kernel : {half_reach_a_barrier, one_lane_skips_a_shuffle}) {
    restart({});
    cudaStream_t stream = new_stream();
    launch(kernel, 2, threads, 0, stream);
    EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorLaunchFailure);
    expect_fault("cannot complete");
  }
  EXPECT_THAT(run(Order::forward, threads, broadcast, true), Each(7));
}

TEST_F(Kernels, LaunchesPastTheLimitsAreRefused) {
  cudaStream_t stream = new_stream();
  using Error = gpubench::gpu::DeviceError;
  EXPECT_THROW(launch(half_reach_a_barrier, dim3(1, 65536), 1, 0, stream), Error);
  EXPECT_THROW(launch(half_reach_a_barrier, 0, 1, 0, stream), Error);
  EXPECT_THROW(launch(half_reach_a_barrier, 1, dim3(33, 32), 0, stream), Error);
  EXPECT_THROW(launch(half_reach_a_barrier, 1, 1, 49153, stream), Error);
}

TEST_F(Kernels, SanitizersSeeOverrunsAndMisalignment) {
  if (!GPUBENCH_SANITIZED) {
    GTEST_SKIP() << "needs the sanitize preset";
  }
  run(Order::forward, 8, write_global, 7);
  run(Order::forward, 8, write_shared, 7);
  run(Order::forward, 8, load_vector, 4);
  EXPECT_DEATH(run(Order::forward, 8, write_global, 8), "heap-buffer-overflow");
  EXPECT_DEATH(run(Order::forward, 8, write_shared, 8), "out of bounds|global-buffer-overflow");
  EXPECT_DEATH(run(Order::forward, 8, load_vector, 1), "misaligned");
}

}  // namespace
}  // namespace cuda_sim
