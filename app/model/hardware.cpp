#include "app/model/hardware.hpp"

#include "app/model/variant.hpp"
#include "cpu/host/control_kernel.hpp"
#include "cpu/host/cpu_use.hpp"
#include "cpu/host/memory.hpp"
#include "kernels/eviction.hpp"

namespace gpubench::app {
namespace {

Hardware hardware_with(gpu::Inventory gpus) {
  Hardware hardware{
      .cpu = host::topology(),
      .blas = cpu::blas_info(),
      .gpus = std::move(gpus),
      .available_memory = [] { return host::available_memory(); },
      .busy_cpus = host::measure_busy_cpus,
      .free_device_bytes = gpu::free_bytes,
      .start_device = gpu::start_device,
      .device_limits = [](std::span<const int> devices) { return gpu::measure_limits(devices); },
      .time_control_kernel = host::time_control_kernel,
      .open_eviction = [](int device) { return gpu::open_eviction(device); }};
  for (const InstructionSet& set : instruction_sets) {
    if (cpu::is_supported(set.isa)) {
      hardware.isas.push_back(set.isa);
    }
  }
  return hardware;
}

}  // namespace

Hardware probe_hardware() { return hardware_with(gpu::discover()); }

Hardware probe_rank_hardware() { return hardware_with(gpu::discover_cuda()); }

}  // namespace gpubench::app
