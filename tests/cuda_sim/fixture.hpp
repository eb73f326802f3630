#pragma once

#include <cuda_runtime.h>
#include <gmock/gmock.h>

#include <vector>

#include "tests/cuda_sim/control.hpp"

namespace cuda_sim {

/// Hands out streams, events and memory on the current device, and frees them after the test.
class SimulatorTest : public testing::Test {
 protected:
  void SetUp() override { reset(); }
  void TearDown() override { free_all(); }

  void restart(const Config& config) {
    free_all();
    reset(config);
  }

  cudaStream_t new_stream() {
    EXPECT_EQ(cudaStreamCreateWithFlags(&streams_.emplace_back(), cudaStreamNonBlocking),
              cudaSuccess);
    return streams_.back();
  }

  cudaEvent_t new_event() {
    EXPECT_EQ(cudaEventCreate(&events_.emplace_back()), cudaSuccess);
    return events_.back();
  }

  int* new_ints(std::size_t count) {
    EXPECT_EQ(cudaMalloc(&memory_.emplace_back(), count * sizeof(int)), cudaSuccess);
    return memory_.back();
  }

  static std::vector<int> download(const int* values, std::size_t count, cudaStream_t stream) {
    std::vector<int> result(count);
    cudaMemcpyAsync(result.data(), values, count * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    return result;
  }

  static void expect_fault(const char* words) {
    EXPECT_THAT(statistics().faults, testing::ElementsAre(testing::HasSubstr(words)));
  }

 private:
  void free_all() {
    for (; !streams_.empty(); streams_.pop_back()) {
      cudaStreamDestroy(streams_.back());
    }
    for (; !events_.empty(); events_.pop_back()) {
      cudaEventDestroy(events_.back());
    }
    for (; !memory_.empty(); memory_.pop_back()) {
      cudaFree(memory_.back());
    }
    EXPECT_EQ(statistics().live_resources, 0U);
  }

  std::vector<cudaStream_t> streams_;
  std::vector<cudaEvent_t> events_;
  std::vector<int*> memory_;
};

}  // namespace cuda_sim
