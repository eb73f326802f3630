#include "app/measure/cache_eviction.hpp"

namespace gpubench::app {

void CacheEviction::evict(Trial& trial, const Variant& variant) {
  if (!trial.evict_input()) {
    (sweep_ ? *sweep_ : sweep_.emplace()).run();
  }
  for (const int index : variant.devices.empty() ? trial.reachable_gpus() : variant.devices) {
    const gpu::DeviceInfo& device = hardware_->device(index);
    if (device.is_cpu) {
      continue;
    }
    std::function<void()>& evict_device = by_device_[device.card()];
    if (!evict_device) {
      evict_device = hardware_->open_eviction(index);
    }
    evict_device();
  }
}

}  // namespace gpubench::app
