#include "app/measure/throttle_watch.hpp"

#include <set>
#include <string>

namespace gpubench::app {
namespace {

std::vector<std::string> card_uuids(const std::vector<int>& devices, const Hardware& hardware) {
  std::set<std::string> uuids;
  for (const int index : devices) {
    uuids.insert(hardware.device(index).nvml_uuid());
  }
  uuids.erase("");
  return {uuids.begin(), uuids.end()};
}

}  // namespace

ThrottleWatch::ThrottleWatch(const Variant& variant, const Trial& trial, const Hardware& hardware)
    : hardware_(&hardware),
      watcher_(card_uuids(variant.devices.empty() ? trial.reachable_gpus() : variant.devices,
                          hardware)) {}

std::vector<gpu::ClockReport> ThrottleWatch::reports(const Findings& findings) const {
  if (!findings.on_gpu.value_or(true)) {
    return {};
  }
  std::set<std::string> of_that_model;
  for (const gpu::DeviceInfo& device : hardware_->gpus.devices) {
    if (device.name == findings.device) {
      of_that_model.insert(device.identity);
    }
  }
  std::vector<gpu::ClockReport> kept = reports_;
  std::erase_if(kept, [&](const gpu::ClockReport& report) {
    return !of_that_model.empty() && !of_that_model.contains(report.uuid);
  });
  return kept;
}

}  // namespace gpubench::app
