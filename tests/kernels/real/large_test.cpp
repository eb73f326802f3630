// Sizes that only a real GPU gets through in seconds.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "cpu/host/memory.hpp"
#include "tests/kernels/support.hpp"

namespace gpubench::gpu {
namespace {

class LargeTextbook : public EachRuntimeTest {};

INSTANTIATE_TEST_SUITE_P(On, LargeTextbook, testing::ValuesIn(tested_runtimes()), runtime_label);

TEST_P(LargeTextbook, IndexesHoldPast31Bits) {
  constexpr std::size_t side = 46342;
  constexpr std::size_t cells = side * side;
  const Placement placement = on_devices(1);
  const DeviceInfo device = discover().devices.at(placement.devices.front());
  if (device.is_cpu ||
      std::min<std::size_t>(free_bytes(device.index), host::available_memory()) < 3 * cells) {
    GTEST_SKIP() << "needs a GPU, with " << 3 * cells << " bytes free there and on the host";
  }

  // A blinker centred on the very last cell, so that it crosses both edges.
  std::vector<std::uint8_t> grid(cells);
  grid[cells - 2] = grid[cells - 1] = grid[cells - side] = 1;
  std::vector<std::uint8_t> result(cells, 0xee);
  try {
    open_textbook_life(placement, side, 1)->run(grid, result);
  } catch (const Unavailable& reason) {
    GTEST_SKIP() << reason.what();  // OpenCL also limits the size of one buffer.
  }

  grid[cells - 2] = grid[cells - side] = 0;
  grid[cells - side - 1] = grid[side - 1] = 1;
  EXPECT_TRUE(result == grid);
}

using LargeLibrary = DeviceTest;

TEST_F(LargeLibrary, SumsPast31Bits) {
  constexpr std::size_t length = (std::size_t{1} << 31) + 3;
  const Placement placement = on_devices(1);
  const std::size_t needed = library_sum_device_bytes(length);
  if (std::min<std::size_t>(free_bytes(placement.devices.front()), host::available_memory() / 2) <
      needed) {
    GTEST_SKIP() << "needs " << needed << " bytes free on the GPU, and twice that on the host";
  }
  double sum = 0;
  open_library_sum(placement, length)->run(std::vector<float>(length, 1), sum);
  EXPECT_EQ(sum, static_cast<double>(length));
}

}  // namespace
}  // namespace gpubench::gpu
