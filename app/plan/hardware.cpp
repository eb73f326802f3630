#include "app/plan/hardware.hpp"

#include "app/plan/variant.hpp"
#include "cpu/host/memory.hpp"

namespace gpubench::app {

Hardware probe_hardware() {
  Hardware hardware{
      .cpu = host::topology(),
      .blas = cpu::blas_info(),
      .gpus = gpu::discover(),
      .available_memory = [] { return host::available_memory(); },
      .free_device_bytes = gpu::free_bytes,
      .start_device = gpu::start_device,
      .device_limits = [](std::span<const int> devices) { return gpu::measure_limits(devices); }};
  for (const InstructionSet& set : instruction_sets) {
    if (cpu::is_supported(set.isa)) {
      hardware.isas.push_back(set.isa);
    }
  }
  return hardware;
}

}  // namespace gpubench::app
