#include "kernels/pool/discovery.hpp"

#include <latch>
#include <set>

#include "tests/pool/fake_cuda_driver.hpp"
#include "tests/pool/support.hpp"

namespace gpubench::pool {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Probes, ACallersOwnMayFindNothingFailOrHang) {
  EXPECT_EQ(discover([] { return std::vector<Device>{{.id = 5}}; }).at(0).id, 5);
  EXPECT_TRUE(discover([] { return std::vector<Device>{}; }).empty());
  EXPECT_THAT([] { return discover([]() -> std::vector<Device> { throw std::bad_cast(); }); },
              ThrowsMessage<ProbeError>(HasSubstr("bad_cast")));

  std::promise<void> never;
  const auto hung = [answer = never.get_future().share()] {
    answer.wait();
    return std::vector<Device>{};
  };
  EXPECT_THAT([&] { return discover(hung, 5ms); },
              ThrowsMessage<ProbeError>(HasSubstr("no answer in 5 ms")));
}

TEST(Probes, ARefreshGoesOnPastADeviceThatFails) {
  const auto broken = []() -> std::uint64_t { throw std::runtime_error("it fell off the bus"); };
  Pool pool({{.id = 0, .free_bytes = broken}, {.id = 1, .free_bytes = [] { return 9; }}});
  EXPECT_THAT([&] { pool.refresh(); },
              ThrowsMessage<ProbeError>(AllOf(HasSubstr("device 0"), HasSubstr("off the bus"))));
  EXPECT_THAT(each(pool, &DeviceStatus::free_bytes), ElementsAre(std::nullopt, 9));
  pool.set_enabled(0, false);
  EXPECT_NO_THROW(pool.refresh());
}

class CudaDiscovery : public testing::Test {
 protected:
  void TearDown() override {
    driver.init_status = 0;
    driver.synchronise_status = 0;
    EXPECT_THAT(context_references(), ElementsAre(0, 0));
    EXPECT_EQ(driver.streams.load(), 0);
  }

  [[nodiscard]] std::vector<int> context_references() const {
    return {driver.context_references[0].load(), driver.context_references[1].load()};
  }

  fake_cuda::Driver& driver = fake_cuda::driver();
};

TEST_F(CudaDiscovery, ListsDevicesAndStartsOnlyThoseThatAreUsed) {
  const std::vector<Device> devices = discover();
  ASSERT_EQ(devices.size(), 2U);
  EXPECT_EQ(devices[1].name, "Fake GPU 1");
  EXPECT_EQ(devices[1].runtime, Runtime::cuda);
  EXPECT_EQ(devices[1].budget_bytes, 2000U);
  Pool pool(devices);
  pool.submit(device_id, on(1)).get();
  EXPECT_THAT(context_references(), ElementsAre(0, 1));
  pool.refresh();
  EXPECT_THAT(each(pool, &DeviceStatus::free_bytes), ElementsAre(900, 1900));
  EXPECT_EQ(fake_cuda::current_device(), -1);
}

TEST_F(CudaDiscovery, EveryJobHasItsDeviceCurrentAndAStreamOfItsOwn) {
  std::vector<Device> devices = discover(cuda_devices);
  for (Device& device : devices) {
    device.slots = 2;
  }
  Pool pool(devices);
  for (int round = 1; round <= 2; ++round) {
    std::latch all_running(4);
    const auto work = [&](const JobContext& job) {
      all_running.arrive_and_wait();
      EXPECT_EQ(fake_cuda::current_device(), job.device.id);
      EXPECT_EQ(cuda_stream(job)->device, job.device.id);
      EXPECT_THROW(static_cast<void>(opencl_queue(job)), DeviceError);
      fake_cuda::current_device() = 1 - job.device.id;
      return cuda_stream(job);
    };
    std::array<std::future<CUstream_st*>, 4> results;
    for (auto& result : results) {
      result = pool.submit(work);
    }
    std::set<CUstream_st*> streams;
    for (auto& result : results) {
      EXPECT_EQ((*streams.insert(result.get()).first)->synchronised, round);
    }
    EXPECT_EQ(streams.size(), 4U);
  }
}

TEST_F(CudaDiscovery, AKernelsFaultReachesItsJob) {
  Pool pool(discover());
  driver.synchronise_status = 700;
  expect_error<DeviceError>(pool.submit(device_id), "cuStreamSynchronize gave error 700");
}

TEST_F(CudaDiscovery, NoDeviceIsAnEmptyListAndABrokenDriverIsAnError) {
  driver.init_status = 100;
  EXPECT_TRUE(discover(cuda_devices).empty());
  driver.init_status = 803;
  EXPECT_THAT([] { return discover(); },
              ThrowsMessage<ProbeError>(HasSubstr("cuInit gave error 803 (a scripted fault)")));
}

}  // namespace
}  // namespace gpubench::pool
