// textbook.cl holds the same kernel, line for line.

#include "kernels/cuda/block_sum.cuh"
#include "kernels/cuda/portable_kernel.cuh"
#include "kernels/sum/sum.hpp"

namespace gpubench::gpu {
namespace {

constexpr unsigned textbook_sum_threads = PortableKernel::largest_block;

/// Floats suffice, and consumer cards are slow at doubles: a thread's sum is compensated (Kahan),
/// and a block's is a tree.
__global__ void textbook_sum_kernel(const float* values, float* block_sums, std::size_t length,
                                    std::size_t threads) {
  const std::size_t thread = (std::size_t{blockIdx.x} * textbook_sum_threads) + threadIdx.x;
  float sum = 0;
  float excess = 0;
  for (std::size_t i = thread; thread < threads && i < length; i += threads) {
    const float term = values[i] - excess;
    const float next = sum + term;
    excess = (next - sum) - term;
    sum = next;
  }
  sum = block_sum<textbook_sum_threads>(sum);
  if (threadIdx.x == 0) {
    block_sums[blockIdx.x] = sum;
  }
}

}  // namespace

void launch_textbook_sum(const CudaLaunch& launch) { launch.run(textbook_sum_kernel); }

}  // namespace gpubench::gpu
