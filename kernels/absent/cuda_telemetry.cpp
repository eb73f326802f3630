#include "kernels/telemetry.hpp"

namespace gpubench::gpu {

ProfilerRange::ProfilerRange(const char* /*name*/) {}

ProfilerRange::~ProfilerRange() {}

class ClockWatcher::Sampler {
 public:
  std::vector<ClockReport> blank_reports;
};

ClockWatcher::ClockWatcher(const std::vector<std::string>& uuids, const std::string& /*library*/)
    : sampler_(std::make_unique<Sampler>()) {
  for (const std::string& uuid : uuids) {
    sampler_->blank_reports.push_back({.uuid = uuid});
  }
}

ClockWatcher::~ClockWatcher() = default;

void ClockWatcher::pause() {}

void ClockWatcher::resume() {}

std::vector<ClockReport> ClockWatcher::finish() { return sampler_->blank_reports; }

}  // namespace gpubench::gpu
