// NVML, with a card's UUID as the only way to find it. A call that fails still writes an answer,
// which the caller must not believe.

#include "tests/cuda_sim/runtime/libraries.hpp"
#include "tests/cuda_sim/runtime/machine.hpp"

namespace cuda_sim {
namespace {

constexpr int success = 0;
constexpr int not_supported = 3;
constexpr int not_found = 6;

template <typename Body>
int nvml_call(const char* name, Body body) {
  const std::scoped_lock lock(runtime_mutex());
  const int status = body(machine());
  return machine().config.failing_nvml_calls.contains(name) ? not_supported : status;
}

template <typename Answer>
int report(const char* name, void* card, Answer Clocks::* value, Answer* answer) {
  return nvml_call(name, [&](Machine&) {
    *answer = static_cast<const Clocks*>(card)->*value;
    return success;
  });
}

std::string uuid_of(int device) {
  std::string uuid = "GPU-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  for (int shift = 4; uuid.find('x') != std::string::npos; shift = 4 - shift) {
    uuid[uuid.find('x')] = "0123456789abcdef"[(uuid_byte(device) >> shift) % 16];
  }
  return uuid;
}

int nvmlInit_v2() {
  return nvml_call(__func__, [](Machine&) { return success; });
}

int nvmlDeviceGetHandleByUUID(const char* uuid, void** card) {
  return nvml_call(__func__, [&](Machine& state) {
    ++state.statistics.nvml_lookups;
    for (std::size_t device = 0; device < state.devices.size(); ++device) {
      if (uuid == uuid_of(static_cast<int>(device))) {
        *card = &state.config.devices[device].clocks;
        return success;
      }
    }
    return not_found;
  });
}

int nvmlDeviceGetClockInfo(void* card, int kind, unsigned* mhz) {
  const std::map<int, unsigned Clocks::*> kinds = {{1, &Clocks::sm_mhz}, {2, &Clocks::memory_mhz}};
  return report(__func__, card, kinds.at(kind), mhz);
}

int nvmlDeviceGetTemperature(void* card, int /*sensor*/, unsigned* celsius) {
  return report(__func__, card, &Clocks::celsius, celsius);
}

int nvmlDeviceGetCurrentClocksEventReasons(void* card, unsigned long long* reasons) {
  return report(__func__, card, &Clocks::event_reasons, reasons);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* card, unsigned long long* reasons) {
  return report(__func__, card, &Clocks::event_reasons, reasons);
}

}  // namespace

Symbols nvml_symbols() {
  return {CUDA_SIM_SYMBOL(nvmlInit_v2),
          CUDA_SIM_SYMBOL(nvmlDeviceGetHandleByUUID),
          CUDA_SIM_SYMBOL(nvmlDeviceGetClockInfo),
          CUDA_SIM_SYMBOL(nvmlDeviceGetTemperature),
          CUDA_SIM_SYMBOL(nvmlDeviceGetCurrentClocksEventReasons),
          CUDA_SIM_SYMBOL(nvmlDeviceGetCurrentClocksThrottleReasons)};
}

}  // namespace cuda_sim
