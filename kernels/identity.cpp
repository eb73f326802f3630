// Telling one card from another, across runtimes.

#include <cstdio>

#include "kernels/backend.hpp"

namespace gpubench::gpu {
namespace {

bool has_uuid(const DeviceInfo& device) { return device.identity != device.pci_address; }

bool is_same_card(const DeviceInfo& one, const DeviceInfo& other) {
  // The partitions of one card share its address, so UUIDs decide wherever both are known.
  if (has_uuid(one) && has_uuid(other)) {
    return one.identity == other.identity;
  }
  return !one.pci_address.empty() && one.pci_address == other.pci_address;
}

}  // namespace

void match_cards(std::vector<DeviceInfo>& devices) {
  for (DeviceInfo& device : devices) {
    for (const DeviceInfo& other : devices) {
      if (!device.same_card && other.runtime != device.runtime && is_same_card(device, other)) {
        device.same_card = other.index;
      }
    }
  }
}

std::string format_uuid(std::span<const std::byte, 16> uuid) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text = "GPU";
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) {
      text += '-';
    }
    text += digits[std::to_integer<unsigned>(uuid[i]) / 16];
    text += digits[std::to_integer<unsigned>(uuid[i]) % 16];
  }
  return text;
}

std::string format_pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  char text[40];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x.%x", domain, bus, device, function);
  return text;
}

}  // namespace gpubench::gpu
