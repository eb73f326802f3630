#include "kernels/cuda/telemetry/nvml.hpp"

#include "kernels/solver.hpp"

namespace gpubench::gpu {
namespace {

// From nvml.h.
using Card = void*;
constexpr int success = 0;
constexpr int sm_clock = 1;
constexpr int memory_clock = 2;
constexpr int die_sensor = 0;

/// Every NVML query returns a status, and writes its answer through its last parameter.
template <typename Answer, typename... Arguments>
std::optional<Answer> ask(const SharedLibrary& library, const char* name, Arguments... arguments) {
  const auto query = library.find<int(Arguments..., Answer*)>(name);
  Answer answer{};
  if (query == nullptr || query(arguments..., &answer) != success) {
    return std::nullopt;
  }
  return answer;
}

}  // namespace

// It is never shut down: later starts are then only a count, where the first takes up to seconds.
Nvml::Nvml(const std::string& file) : library_(file) {
  if (library_.require<int()>("nvmlInit_v2")() != success) {
    throw Unavailable("NVML does not start");
  }
}

NvmlReading Nvml::read(const std::string& uuid) const {
  const auto card = ask<Card>(library_, "nvmlDeviceGetHandleByUUID", uuid.c_str());
  if (!card) {
    return {};
  }
  auto reasons = ask<unsigned long long>(library_, "nvmlDeviceGetCurrentClocksEventReasons", *card);
  if (!reasons) {  // Its name in older drivers.
    reasons = ask<unsigned long long>(library_, "nvmlDeviceGetCurrentClocksThrottleReasons", *card);
  }
  return {ask<unsigned>(library_, "nvmlDeviceGetClockInfo", *card, sm_clock),
          ask<unsigned>(library_, "nvmlDeviceGetClockInfo", *card, memory_clock),
          ask<unsigned>(library_, "nvmlDeviceGetTemperature", *card, die_sensor), reasons};
}

}  // namespace gpubench::gpu
