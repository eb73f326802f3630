#include "app/measure/problem_cache.hpp"

#include "app/plan/memory_check.hpp"

namespace gpubench::app {

void ProblemCache::prepare(const Case& planned) {
  if (problem_ && workload_ == planned.workload && size_ == planned.size) {
    return;
  }
  problem_.reset();
  const Footprint footprint = planned.footprint();
  require_room(host_shortage(footprint.total(), *hardware_));
  problem_ = planned.workload->make_problem(planned.size, planned.settings);
  workload_ = planned.workload;
  size_ = planned.size;
}

std::unique_ptr<Trial> ProblemCache::open(const Case& planned) {
  recording_->start_devices(planned.variant.devices);
  require_room(device_shortage_now(planned, *hardware_));
  prepare(planned);
  require_room(host_shortage(planned.footprint().trial, *hardware_));
  return planned.implementation->open(*problem_, planned.variant);
}

}  // namespace gpubench::app
