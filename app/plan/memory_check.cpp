#include "app/plan/memory_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cpu/host/process_limits.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::app {
namespace {

using reporting::bytes_text;

std::string shortage_on(int device, std::uint64_t needed, std::uint64_t room,
                        std::string_view room_name = "available") {
  return needed <= room ? ""
                        : fmt::format("needs {} on device {}, and {} is {}", bytes_text(needed),
                                      device, bytes_text(room), room_name);
}

template <typename Shortage>
std::string first_shortage(const Case& planned, Shortage shortage) {
  const std::vector<int>& devices = planned.variant.devices;
  for (const int index : devices) {
    const std::uint64_t needed =
        planned.device_bytes(devices.size()) * std::ranges::count(devices, index);
    if (std::string reason = shortage(needed, index); !reason.empty()) {
      return reason;
    }
  }
  return "";
}

}  // namespace

std::string host_shortage(std::uint64_t needed_bytes, const Hardware& hardware) {
  const std::uint64_t available = hardware.available_memory();
  return needed_bytes <= available ? ""
                                   : fmt::format("needs {} of host memory, and {} is available{}",
                                                 bytes_text(needed_bytes), bytes_text(available),
                                                 host::under_address_space_limit());
}

std::string device_shortage(std::uint64_t needed_bytes, int device, const MemoryBudget& budget,
                            const Hardware& hardware) {
  const std::uint64_t total = hardware.device(device).total_bytes;
  const std::optional<std::uint64_t> allowed = budget.bytes(device, total);
  return allowed ? shortage_on(device, needed_bytes, *allowed, "allowed by --vram-budget")
                 : shortage_on(device, needed_bytes, total);
}

std::string device_shortage(const Case& planned, const MemoryBudget& budget,
                            const Hardware& hardware) {
  return first_shortage(planned, [&](std::uint64_t needed, int device) {
    return device_shortage(needed, device, budget, hardware);
  });
}

std::uint64_t device_room(int device, const MemoryBudget& budget, const Hardware& hardware) {
  const std::uint64_t total = hardware.device(device).total_bytes;
  return budget.bytes(device, total).value_or(total);
}

std::string device_shortage_now(const Case& planned, const Hardware& hardware) {
  return first_shortage(planned, [&](std::uint64_t needed, int device) {
    return shortage_on(device, needed, hardware.free_device_bytes(device));
  });
}

bool fit_together(std::span<const Case> cases, const MemoryBudget& budget,
                  const Hardware& hardware) {
  if (cases.size() < 2) {
    return true;
  }
  const Footprint one = cases.front().footprint();
  double added_on_host = static_cast<double>(one.trial) * static_cast<double>(cases.size() - 1);
  std::map<int, std::uint64_t> on_devices;
  for (const Case& planned : cases) {
    for (const int index : planned.variant.devices) {
      const std::uint64_t bytes = planned.device_bytes(planned.variant.devices.size());
      const gpu::DeviceInfo& device = hardware.device(index);
      const int card = device.card();
      on_devices[card] += bytes;
      if (2 * on_devices[card] > device_room(index, budget, hardware)) {
        return false;
      }
      added_on_host += device.is_cpu || device.is_integrated ? static_cast<double>(bytes) : 0;
    }
  }
  constexpr std::uint64_t little_bytes = std::uint64_t{256} << 20;
  const std::uint64_t allowed = std::max(little_bytes, one.total() / 4);
  return added_on_host <= static_cast<double>(std::min(allowed, hardware.available_memory() / 4));
}

void require_room(const std::string& shortage) {
  if (!shortage.empty()) {
    throw gpu::Unavailable(shortage);
  }
}

}  // namespace gpubench::app
