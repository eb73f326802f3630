#include "scaling/records.hpp"

#include <algorithm>

namespace gpubench::scaling {
namespace {

void keep(std::vector<double>& values, const std::optional<double>& value) {
  if (value) {
    values.push_back(*value);
  }
}

}  // namespace

Case Case::named_after(const Sample& sample) {
  return {.machine = sample.machine,
          .task = sample.task,
          .variant = sample.variant,
          .size = sample.size,
          .base_size = sample.base_size,
          .workers = sample.workers,
          .device_type = sample.device_type};
}

void Case::add(const Sample& sample) {
  if (device.empty()) {
    device = sample.device;
  }
  // A tiny base size rounds to the same size for several worker counts.
  workers = std::min(workers, sample.workers);
  run_id = sample.run_id;
  valid = valid && sample.valid;
  last_run_number = std::max(last_run_number, sample.run_number);
  times_ms.push_back(sample.time_ms);
  keep(phases.alloc_ms, sample.phases.alloc_ms);
  keep(phases.upload_ms, sample.phases.upload_ms);
  keep(phases.compute_ms, sample.phases.compute_ms);
  keep(phases.download_ms, sample.phases.download_ms);
  keep(phases.comm_ms, sample.phases.comm_ms);
}

}  // namespace gpubench::scaling
