// The inventory, the limits and the pieces that splitting is made of.

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <latch>
#include <set>
#include <stdexcept>

#include "kernels/backend.hpp"
#include "kernels/grid_stride.hpp"
#include "kernels/limits.hpp"
#include "kernels/split/fork_join.hpp"
#include "kernels/split/rows.hpp"
#include "tests/kernels/support.hpp"

namespace gpubench::gpu {
namespace {

class Devices : public EachRuntimeTest {};

INSTANTIATE_TEST_SUITE_P(On, Devices, testing::ValuesIn(tested_runtimes()), runtime_label);

TEST_P(Devices, AreDescribedAndStart) {
  const int index = on_devices(1).devices.front();
  const Inventory inventory = discover();
  const DeviceInfo& device = inventory.devices.at(index);
  EXPECT_EQ(device.index, index);
  EXPECT_EQ(runtime_of(index), GetParam());
  EXPECT_NE(device.name, "");
  EXPECT_EQ(inventory.info(GetParam()).absent_reason, "");
  EXPECT_NE(inventory.info(GetParam()).driver_version, "");

  const double start_ms = start_device(index);
  EXPECT_GT(start_ms, 0);
  EXPECT_EQ(start_device(index), start_ms);
  EXPECT_GT(free_bytes(index), 0U);
  EXPECT_LE(free_bytes(index), device.total_bytes);
}

TEST_P(Devices, TooLargeABufferIsUnavailableAndHarmless) {
  const DeviceAddress device = locate(on_devices(1).devices.front());
  const auto kernels = device.backend->open_probes(device.ordinal);
  try {
    (void)kernels->queue().allocate(std::size_t{1} << 50);
    ADD_FAILURE() << "a pebibyte was allocated";
  } catch (const Unavailable& reason) {
    EXPECT_NE(std::string(reason.what()).find("1125899906842624 bytes"), std::string::npos);
  }
  EXPECT_NE(kernels->queue().allocate(16), nullptr);
}

TEST_P(Devices, HaveEveryLimitMeasured) {
  const std::vector<int> devices = on_devices(2).devices;
  using enum Limit::Quantity;
  using Key = std::pair<Limit::Quantity, std::string>;
  std::set<Key> measured;
  for (const Limit& limit : measure_limits(devices, 1e-3)) {
    const Key key{limit.quantity, limit.detail};
    SCOPED_TRACE(testing::PrintToString(key));
    EXPECT_TRUE(std::isfinite(limit.value) && limit.value > 0);
    if (limit.device == devices.back()) {
      EXPECT_TRUE(measured.insert(key).second) << "it came twice";
    }
  }
  for (const Key& key : std::vector<Key>{{fp32, ""},
                                         {memory_bandwidth, ""},
                                         {launch_latency, ""},
                                         {call_latency, ""},
                                         {upload, "pageable"},
                                         {download, "pageable"},
                                         {upload, "first"},
                                         {download, "first"},
                                         {upload, "small"},
                                         {upload, "pinned"},
                                         {download, "pinned"}}) {
    EXPECT_TRUE(measured.contains(key)) << testing::PrintToString(key);
  }
  EXPECT_EQ(measured.contains({peer_copy, "from " + std::to_string(devices.front()) + " via host"}),
            devices.front() != devices.back());
  EXPECT_THROW((void)measure_limits(devices, 0), std::invalid_argument);
}

TEST_P(Devices, TheBandwidthKernelCopiesEveryByte) {
  const DeviceAddress device = locate(on_devices(1).devices.front());
  const auto probes = device.backend->open_probes(device.ordinal);
  constexpr std::size_t vectors = std::size_t{3} * ProbeKernels::block_threads;
  const std::vector<std::uint8_t> sent = random_cells(vectors * ProbeKernels::vector_bytes, 1);
  std::vector<std::uint8_t> arrived(sent.size(), 0xee);

  Queue& queue = probes->queue();
  const auto from = queue.allocate(sent.size());
  const auto to = queue.allocate(sent.size());
  queue.upload(*from, 0, std::as_bytes(std::span(sent)));
  probes->copy(*from, *to, vectors);
  queue.download(std::as_writable_bytes(std::span(arrived)), *to, 0);
  queue.finish();
  EXPECT_EQ(arrived, sent);
}

using Pinning = DeviceTest;

TEST_F(Pinning, LeavesResultsAsTheyWere) {
  const std::vector<float> values(100'000, 1);
  const auto solver = open_textbook_sum(on_devices(2), values.size());
  const PinnedRegion region(values.data(), values.size() * sizeof(float));
  double sum = 0;
  solver->run(values, sum);
  EXPECT_EQ(sum, 100'000);
}

TEST(Inventory, EachRuntimeHasDevicesOrAReason) {
  prepare_machine();
  const Inventory inventory = discover();
  for (const Runtime runtime : {Runtime::cuda, Runtime::opencl}) {
    const bool has_devices =
        std::any_of(inventory.devices.begin(), inventory.devices.end(),
                    [&](const DeviceInfo& device) { return device.runtime == runtime; });
    EXPECT_EQ(has_devices, inventory.info(runtime).absent_reason.empty()) << name_of(runtime);
  }
  EXPECT_THROW(start_device(static_cast<int>(inventory.devices.size())), DeviceError);
}

TEST(Inventory, MatchesCardsByUuidThenAddressAndNeverByName) {
  std::vector<DeviceInfo> devices;
  const auto add = [&](Runtime runtime, const char* identity, const char* address) {
    devices.push_back({.index = static_cast<int>(devices.size()),
                       .runtime = runtime,
                       .name = "One model",
                       .identity = identity,
                       .pci_address = address});
  };
  add(Runtime::cuda, "GPU-a", "0000:01:00.0");
  add(Runtime::cuda, "GPU-b", "0000:01:00.0");  // Another partition of that card.
  add(Runtime::cuda, "GPU-c", "0000:02:00.0");
  add(Runtime::opencl, "0000:02:00.0", "0000:02:00.0");
  add(Runtime::opencl, "GPU-b", "0000:01:00.0");
  add(Runtime::opencl, "", "");
  match_cards(devices);

  const std::vector<int> expected{-1, 4, 3, 2, 1, -1};
  for (const DeviceInfo& device : devices) {
    EXPECT_EQ(device.same_card.value_or(-1), expected[device.index]) << device.index;
  }
}

TEST(Inventory, OnlyAnotherDriverCanShowACardTwice) {
  Inventory inventory;
  const auto add = [&](int platform, const char* identity, const char* address) {
    inventory.devices.push_back({.index = static_cast<int>(inventory.devices.size()),
                                 .runtime = Runtime::opencl,
                                 .identity = identity,
                                 .pci_address = address,
                                 .platform = platform});
  };
  add(0, "GPU-a", "0000:01:00.0");
  add(0, "GPU-b", "0000:01:00.0");  // Another partition of that card.
  add(0, "", "");
  add(1, "GPU-c", "0000:01:00.0");
  add(1, "GPU-b", "");
  add(1, "GPU-a", "0000:02:00.0");  // A driver that makes its UUID from the model.
  add(1, "", "");
  match_cards(inventory.devices);
  EXPECT_EQ(inventory.gpu_indexes(Runtime::opencl), (std::vector{0, 1, 2, 5, 6}));
}

TEST(Inventory, GivesEachNoteOnce) {
  prepare_machine();
  (void)discover();
  add_note("first");
  add_note("second");
  add_note("first");
  EXPECT_EQ(take_notes(), (std::vector<std::string>{"first", "second"}));
  add_note("second");
  EXPECT_TRUE(take_notes().empty());
}

TEST(SplitRows, CoversEveryRowOnceAndEvenly) {
  for (const std::size_t rows : {0UL, 1UL, 2UL, 7UL, 8UL, 9UL, 1000UL, (1UL << 33) + 5}) {
    for (std::size_t parts = 1; parts <= 9; ++parts) {
      const std::vector<Slice> slices = split_rows(rows, parts);
      ASSERT_EQ(slices.size(), std::min(rows, parts));
      std::size_t covered = 0;
      for (const Slice& slice : slices) {
        EXPECT_EQ(slice.first, covered);
        EXPECT_LE(slices.front().count - slice.count, 1U);
        covered += slice.count;
      }
      EXPECT_EQ(covered, rows);
    }
  }
}

TEST(GridStride, StartsExactlyTheThreadsThatTheResultsClaim) {
  const GridStride cells = grid_stride(100, 100, 64);
  EXPECT_EQ((cells.row_step * 100) + cells.column_step, 157U);
  EXPECT_EQ(cells.thread_rows(), 2U);
  EXPECT_EQ(grid_stride(8, 8, 64).thread_rows(), 1U);
}

TEST(ForkJoin, RunsAllPartsAtOnce) {
  std::latch everyone(4);
  std::array<int, 4> calls{};
  ForkJoin(4).each([&](std::size_t part) {
    everyone.arrive_and_wait();  // Parts that took turns would never get past this.
    ++calls[part];
  });
  EXPECT_EQ(calls, (std::array{1, 1, 1, 1}));
}

TEST(ForkJoin, LetsEveryPartEndBeforePassingOnAFailure) {
  ForkJoin threads(3);
  for (const std::size_t failing : {0, 1, 2}) {
    std::atomic<int> ended = 0;
    const auto job = [&](std::size_t part) {
      if (part == failing) {
        throw Unavailable("no room");
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      ++ended;
    };
    EXPECT_THROW(threads.each(job), Unavailable);
    EXPECT_EQ(ended, 2);
  }
}

}  // namespace
}  // namespace gpubench::gpu
