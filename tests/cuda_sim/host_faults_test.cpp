// Mistakes in host code that a real GPU would often let pass.

#include <cstdlib>
#include <thread>

#include "kernels/cuda/launch.cuh"
#include "tests/cuda_sim/fixture.hpp"
#include "tests/cuda_sim/runtime/machine.hpp"

namespace cuda_sim {
namespace {

using gpubench::gpu::launch;
using testing::Each;
using testing::ElementsAre;

__global__ void fill(int* out, int value) {
  __syncthreads();
  out[threadIdx.x] = value;
}

using Host = SimulatorTest;

TEST_F(Host, NothingRunsUntilSomethingWaits) {
  cudaStream_t stream = new_stream();
  int* value = new_ints(1);
  int result = 0;
  launch(fill, 1, 1, 0, stream, value, 5);
  cudaMemcpyAsync(&result, value, sizeof(int), cudaMemcpyDeviceToHost, stream);
  EXPECT_EQ(result, 0);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  EXPECT_EQ(result, 5);
}

TEST_F(Host, AStreamSeesAnothersWorkOnlyThroughAnEvent) {
  cudaStream_t writer = new_stream();
  cudaStream_t reader = new_stream();
  cudaEvent_t written = new_event();
  int* value = new_ints(1);
  launch(fill, 1, 1, 0, writer, value, 5);
  cudaEventRecord(written, writer);
  EXPECT_THAT(download(value, 1, reader), ElementsAre(-1));

  // The wait is for the record before it, not for a later one.
  cudaStreamWaitEvent(reader, written);
  launch(fill, 1, 1, 0, writer, value, 6);
  cudaEventRecord(written, writer);
  EXPECT_THAT(download(value, 1, reader), ElementsAre(5));
}

TEST_F(Host, RandomOrderShowsABufferOverwrittenWhileInUse) {
  std::set<int> seen;
  for (std::uint64_t seed = 1; seed <= 32; ++seed) {
    restart({.order = Order::random, .seed = seed});
    cudaStream_t reader = new_stream();
    int* value = new_ints(1);
    int result = 0;
    launch(fill, 1, 1, 0, reader, value, 5);
    cudaStreamSynchronize(reader);
    cudaMemcpyAsync(&result, value, sizeof(int), cudaMemcpyDeviceToHost, reader);
    launch(fill, 1, 1, 0, new_stream(), value, 6);
    cudaStreamSynchronize(reader);
    seen.insert(result);
  }
  EXPECT_THAT(seen, ElementsAre(5, 6));
}

TEST_F(Host, HandlesBelongToTheirDevice) {
  restart(with_devices(2));
  cudaStream_t stream = new_stream();
  cudaSetDevice(1);
  EXPECT_THROW(launch(fill, 1, 1, 0, stream, new_ints(1), 5), gpubench::gpu::DeviceError);
  expect_fault("another device's stream");
  EXPECT_EQ(cudaEventRecord(new_event(), stream), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaStreamSynchronize(nullptr), cudaErrorInvalidResourceHandle);
}

TEST_F(Host, AnotherDevicesPointerNeedsPeerAccess) {
  restart(with_devices(2));
  int* foreign = new_ints(1);
  cudaSetDevice(1);
  cudaStream_t stream = new_stream();
  ASSERT_EQ(cudaDeviceEnablePeerAccess(0, 0), cudaSuccess);
  EXPECT_EQ(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessAlreadyEnabled);
  launch(fill, 1, 1, 0, stream, foreign, 5);
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);

  cudaDeviceDisablePeerAccess(0);
  launch(fill, 1, 1, 0, stream, foreign, 5);
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorIllegalAddress);
  expect_fault("another device's");
}

TEST_F(Host, CopiesAreCheckedAgainstTheirAllocations) {
  cudaStream_t stream = new_stream();
  int* values = new_ints(2);
  int host[3] = {};
  EXPECT_EQ(cudaMemcpyAsync(values, host, sizeof(host), cudaMemcpyHostToDevice, stream),
            cudaErrorInvalidValue);
  expect_fault("past the end");
  EXPECT_EQ(cudaMemcpyAsync(values, host, sizeof(int), cudaMemcpyDeviceToHost, stream),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(Host, ALossyLinkLosesDataOnlyOnceEnabled) {
  restart({.devices = {{}, {}}, .peers = Peers::lossy});
  cudaStream_t stream = new_stream();
  int* from = new_ints(2);
  launch(fill, 1, 2, 0, stream, from, 5);
  cudaSetDevice(1);
  const auto copy = [&] {
    int* to = new_ints(2);
    EXPECT_EQ(cudaMemcpyPeerAsync(to, 1, from, 0, 2 * sizeof(int), stream), cudaSuccess);
    return download(to, 2, stream);
  };
  EXPECT_THAT(copy(), ElementsAre(5, 5));
  cudaDeviceEnablePeerAccess(0, 0);
  EXPECT_THAT(copy(), ElementsAre(5, -1));
}

TEST_F(Host, AnAllocationFailsOnceButAKernelFaultStays) {
  restart({.fail_launch = 1});
  void* memory = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, DeviceSpec{}.memory_bytes + 1), cudaErrorMemoryAllocation);
  fail_allocation_after(0);
  EXPECT_EQ(cudaMalloc(&memory, 1), cudaErrorMemoryAllocation);

  cudaStream_t stream = new_stream();
  launch(fill, 1, 1, 0, stream, new_ints(1), 5);
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorIllegalAddress);
  cudaGetLastError();
  EXPECT_EQ(cudaMalloc(&memory, 1), cudaErrorIllegalAddress);
}

TEST_F(Host, AMissingDriverLeavesTheCountUnwritten) {
  restart({.driver_version = 0});
  int count = -7;
  EXPECT_EQ(cudaGetDeviceCount(&count), cudaErrorInsufficientDriver);
  EXPECT_EQ(count, -7);
}

TEST_F(Host, EachHostThreadHasItsOwnCurrentDevice) {
  constexpr int devices = 4;
  constexpr int rounds = 50;
  restart(with_devices(devices));
  std::vector<std::jthread> workers;
  for (int device = 0; device < devices; ++device) {
    cudaSetDevice(device);
    workers.emplace_back([device, stream = new_stream(), values = new_ints(64)] {
      cudaSetDevice(device);
      for (int round = 0; round < rounds; ++round) {
        launch(fill, 1, 64, 0, stream, values, round + device);
        EXPECT_THAT(download(values, 64, stream), Each(round + device));
      }
    });
  }
  workers.clear();
  EXPECT_THAT(statistics().launches, Each(rounds));
}

TEST_F(Host, TheEnvironmentDescribesTheMachine) {
  const std::map<const char*, const char*> variables = {{"GPUBENCH_SIM_DEVICES", "3"},
                                                        {"GPUBENCH_SIM_NAMES", "A, \"1\"|B"},
                                                        {"GPUBENCH_SIM_MEMORY", "4096"},
                                                        {"GPUBENCH_SIM_PEERS", "lossy"}};
  for (const auto& [name, value] : variables) {
    setenv(name, value, 1);
  }
  const Config config = config_from_environment();
  for (const auto& [name, value] : variables) {
    unsetenv(name);
  }
  const auto named = [](const char* name) { return testing::Field(&DeviceSpec::name, name); };
  EXPECT_THAT(config.devices, ElementsAre(named("A, \"1\""), named("B"), named("B")));
  EXPECT_THAT(config.devices, Each(testing::Field(&DeviceSpec::memory_bytes, 4096U)));
  EXPECT_EQ(config.peers, Peers::lossy);
}

}  // namespace
}  // namespace cuda_sim
