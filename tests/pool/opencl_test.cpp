// The pool's own declarations of OpenCL, against the real header and a real driver.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <cstdlib>

#include "kernels/pool/discovery.hpp"
#include "tests/pool/support.hpp"

namespace gpubench::pool {
namespace {

template <typename Value>
Value property_of(cl_command_queue queue, cl_command_queue_info name) {
  std::array<Value, 1> value{};
  EXPECT_EQ(clGetCommandQueueInfo(queue, name, sizeof value, &value, nullptr), CL_SUCCESS);
  return value[0];
}

/// Queues a round trip of the device's id through its memory, and does not wait for it.
void echo_id(const JobContext& job, std::vector<int>& answer) {
  cl_command_queue queue = opencl_queue(job);
  auto* const device = property_of<cl_device_id>(queue, CL_QUEUE_DEVICE);
  std::array<char, 1024> name{};
  cl_ulong memory = 0;
  cl_device_type type = 0;
  clGetDeviceInfo(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
  clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, nullptr);
  clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
  EXPECT_EQ(job.device.name, name.data());
  EXPECT_EQ(job.device.budget_bytes, memory);
  EXPECT_EQ(job.device.is_cpu, (type & CL_DEVICE_TYPE_CPU) != 0);
  EXPECT_THROW(static_cast<void>(cuda_stream(job)), DeviceError);

  const std::size_t bytes = answer.size() * sizeof(int);
  cl_mem buffer = clCreateBuffer(property_of<cl_context>(queue, CL_QUEUE_CONTEXT),
                                 CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
  clEnqueueFillBuffer(queue, buffer, &job.device.id, sizeof(int), 0, bytes, 0, nullptr, nullptr);
  clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, bytes, answer.data(), 0, nullptr, nullptr);
  clReleaseMemObject(buffer);
}

TEST(OpenClDiscovery, AJobsQueuedWorkIsDoneWhenItsFutureIsReady) {
  setenv("POCL_DEVICES", "pthread pthread pthread pthread", 0);
  cl_uint platforms = 0;
  if (clGetPlatformIDs(0, nullptr, &platforms) != CL_SUCCESS || platforms == 0) {
    EXPECT_TRUE(discover(opencl_devices).empty());
    GTEST_SKIP() << "no OpenCL platform is installed";
  }
  const std::vector<Device> devices = discover(opencl_devices);
  ASSERT_FALSE(devices.empty());
  Pool pool(devices);
  for (const Device& device : devices) {
    std::vector<int> answer(1 << 20, -1);
    pool.submit([&](const JobContext& job) { echo_id(job, answer); }, on(device.id)).get();
    EXPECT_EQ(answer.back(), device.id);
  }
}

}  // namespace
}  // namespace gpubench::pool
