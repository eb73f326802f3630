// The textbook kernels. kernels/opencl/textbook.cl holds the same ones, line for line.

#include <cstddef>
#include <cstdint>

#include "kernels/cuda/backend.hpp"
#include "kernels/cuda/block_sum.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/queue.hpp"
#include "kernels/textbook/sweep.hpp"

namespace gpubench::gpu {
namespace {

constexpr unsigned block_threads = TextbookKernels::largest_block;
constexpr unsigned tile_height = block_threads / tile_width;

struct Cell {
  std::size_t row;
  std::size_t column;
};

/// A thread with no work starts past the last row. Tiles are numbered along the grid's x alone,
/// because its y ends at 65,535.
__device__ Cell first_cell(const Sweep& sweep) {
  const auto tiles_across = static_cast<unsigned>((sweep.columns + tile_width - 1) / tile_width);
  const std::size_t row = (std::size_t{blockIdx.x / tiles_across} * tile_height) + threadIdx.y;
  const std::size_t column = ((blockIdx.x % tiles_across) * tile_width) + threadIdx.x;
  const bool has_work = row < sweep.row_step ? column < sweep.columns
                                             : row == sweep.row_step && column < sweep.column_step;
  return {has_work ? row : sweep.rows, column};
}

__device__ Cell next_cell(Cell cell, const Sweep& sweep) {
  const Cell moved{cell.row + sweep.row_step, cell.column + sweep.column_step};
  return moved.column < sweep.columns ? moved : Cell{moved.row + 1, moved.column - sweep.columns};
}

__global__ void multiply_kernel(const float* a, const float* b, float* c, Sweep sweep) {
  const std::size_t side = sweep.columns;
  for (Cell at = first_cell(sweep); at.row < sweep.rows; at = next_cell(at, sweep)) {
    float sum = 0;
    for (std::size_t k = 0; k < side; ++k) {
      sum += a[(at.row * side) + k] * b[(k * side) + at.column];
    }
    c[(at.row * side) + at.column] = sum;
  }
}

__global__ void life_kernel(const std::uint8_t* from, std::uint8_t* to, Sweep sweep) {
  const std::size_t width = sweep.columns;
  for (Cell at = first_cell(sweep); at.row < sweep.rows; at = next_cell(at, sweep)) {
    const std::uint8_t* above = from + (((at.row == 0 ? sweep.rows : at.row) - 1) * width);
    const std::uint8_t* level = from + (at.row * width);
    const std::uint8_t* below = from + ((at.row + 1 == sweep.rows ? 0 : at.row + 1) * width);
    const std::size_t x = at.column;
    const std::size_t left = (x == 0 ? width : x) - 1;
    const std::size_t right = x + 1 == width ? 0 : x + 1;
    const int neighbours = above[left] + above[x] + above[right] + level[left] + level[right] +
                           below[left] + below[x] + below[right];
    to[(at.row * width) + x] = neighbours == 3 || (neighbours == 2 && level[x] != 0) ? 1 : 0;
  }
}

/// Floats suffice, and consumer cards are slow at doubles: a thread's sum is compensated (Kahan),
/// and a block's is a tree.
__global__ void sum_kernel(const float* values, float* block_sums, std::size_t length,
                           std::size_t threads) {
  const std::size_t thread = (std::size_t{blockIdx.x} * block_threads) + threadIdx.x;
  float sum = 0;
  float excess = 0;
  for (std::size_t i = thread; thread < threads && i < length; i += threads) {
    const float term = values[i] - excess;
    const float next = sum + term;
    excess = (next - sum) - term;
    sum = next;
  }
  sum = block_sum<block_threads>(sum);
  if (threadIdx.x == 0) {
    block_sums[blockIdx.x] = sum;
  }
}

class CudaTextbook final : public TextbookKernels {
 public:
  CudaTextbook(int device, std::size_t elements_per_thread)
      : queue_(device), elements_per_thread_(elements_per_thread) {}

  Queue& queue() override { return queue_; }

  void multiply(const Buffer& a, const Buffer& b, Buffer& c, std::size_t rows,
                std::size_t side) override {
    launch_over(rows, side, multiply_kernel, device_pointer<const float>(a),
                device_pointer<const float>(b), device_pointer<float>(c));
  }

  void life_step(const Buffer& from, Buffer& to, std::size_t rows, std::size_t columns) override {
    launch_over(rows, columns, life_kernel, device_pointer<const std::uint8_t>(from),
                device_pointer<std::uint8_t>(to));
  }

  [[nodiscard]] std::size_t sum_blocks(std::size_t length) const override {
    return divide_up(divide_up(length, elements_per_thread_), block_threads);
  }

  void sum(const Buffer& values, Buffer& block_sums, std::size_t length) override {
    const DeviceScope scope(queue_.device());
    launch(sum_kernel, static_cast<unsigned>(sum_blocks(length)), block_threads, 0,
           queue_.stream().get(), device_pointer<const float>(values),
           device_pointer<float>(block_sums), length, divide_up(length, elements_per_thread_));
  }

 private:
  template <typename Kernel, typename... Pointers>
  void launch_over(std::size_t rows, std::size_t columns, Kernel kernel, Pointers... pointers) {
    const Sweep sweep = sweep_of(rows, columns, elements_per_thread_);
    const std::size_t tiles =
        divide_up(columns, tile_width) * divide_up(sweep.thread_rows(), tile_height);
    const DeviceScope scope(queue_.device());
    launch(kernel, static_cast<unsigned>(tiles), dim3(tile_width, tile_height), 0,
           queue_.stream().get(), pointers..., sweep);
  }

  CudaQueue queue_;
  std::size_t elements_per_thread_;
};

}  // namespace

std::unique_ptr<TextbookKernels> open_cuda_textbook(int device, std::size_t elements_per_thread) {
  return std::make_unique<CudaTextbook>(device, elements_per_thread);
}

}  // namespace gpubench::gpu
