#include "app/plan/memory_check.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gpubench::app {
namespace {

template <typename Room>
std::string shortage_on_devices(const Case& planned, std::string_view room_name, Room room) {
  const std::vector<int>& devices = planned.variant.devices;
  for (const int index : devices) {
    const std::uint64_t needed =
        planned.implementation->device_bytes(planned.size, devices.size(), planned.settings) *
        std::ranges::count(devices, index);
    if (const std::optional<std::uint64_t> bytes = room(index); bytes && needed > *bytes) {
      return fmt::format("needs {} bytes on device {}, and {} are {}", needed, index, *bytes,
                         room_name);
    }
  }
  return "";
}

}  // namespace

std::string host_shortage(std::uint64_t needed_bytes, const Hardware& hardware) {
  const std::uint64_t available = hardware.available_memory();
  return needed_bytes <= available
             ? ""
             : fmt::format("needs {} bytes of host memory, and {} are available", needed_bytes,
                           available);
}

std::string device_shortage(const Case& planned, const MemoryBudget& budget,
                            const Hardware& hardware) {
  const auto total = [&](int index) { return hardware.device(index).total_bytes; };
  const std::string over_budget =
      shortage_on_devices(planned, "allowed by --vram-budget",
                          [&](int index) { return budget.bytes(index, total(index)); });
  return over_budget.empty() ? shortage_on_devices(planned, "available", total) : over_budget;
}

std::string device_shortage_now(const Case& planned, const Hardware& hardware) {
  return shortage_on_devices(planned, "available", hardware.free_device_bytes);
}

}  // namespace gpubench::app
