#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "app/modes/modes.hpp"
#include "app/plan/device_choice.hpp"
#include "app/record/recording.hpp"
#include "cpu/host/team.hpp"
#include "cpu/limits/peak.hpp"
#include "reporting/text/words.hpp"
#include "scaling/measured_cards.hpp"

namespace gpubench::app {
namespace {

std::vector<scaling::Limit> cpu_rates(const Hardware& hardware) {
  const host::Topology& cpu = hardware.cpu;
  const cpu::Isa isa = hardware.isas.back();
  std::vector<scaling::Limit> limits;
  for (const int threads : std::set{1, cpu.usable_cores, cpu.usable_cpus}) {
    if (threads > cpu.thread_limit) {
      continue;
    }
    const host::Team team(threads);
    const auto add = [&](std::string_view quantity, double value, const char* unit) {
      limits.push_back({scaling::DeviceType::Cpu, cpu.model, std::string(quantity),
                        fmt::format("{} thread{}", threads, threads == 1 ? "" : "s"), value, unit});
    };
    add(scaling::fp32_limit, cpu::peak_gflops_fp32(isa, threads), "GFLOP/s");
    add(scaling::fp64_limit, cpu::peak_gflops_fp64(isa, threads), "GFLOP/s");
    add(scaling::memory_limit, cpu::read_bandwidth_gbs(threads), "GB/s");
  }
  return limits;
}

/// The best of several passes. A virtual machine's CPUs can share one core for a second at a time.
std::vector<scaling::Limit> cpu_limits(const Hardware& hardware) {
  constexpr int passes = 4;
  std::vector<scaling::Limit> best = cpu_rates(hardware);
  for (int pass = 1; pass < passes; ++pass) {
    std::ranges::transform(best, cpu_rates(hardware), best.begin(),
                           [](const auto& a, const auto& b) { return a.value < b.value ? b : a; });
  }
  return best;
}

std::string_view stored_name(gpu::Limit::Quantity quantity) {
  using enum gpu::Limit::Quantity;
  switch (quantity) {
    case fp32:
      return scaling::fp32_limit;
    case fp64:
      return scaling::fp64_limit;
    case memory_bandwidth:
      return scaling::memory_limit;
    case launch_latency:
      return scaling::launch_limit;
    case call_latency:
      return scaling::call_limit;
    case upload:
      return scaling::upload_limit;
    case download:
      return scaling::download_limit;
    case peer_copy:
      return "PeerCopy";
  }
  return {};
}

scaling::Limit as_record(const gpu::Limit& limit, const Hardware& hardware) {
  const gpu::DeviceInfo& device = hardware.device(limit.device);
  return {device.is_cpu ? scaling::DeviceType::Cpu : scaling::DeviceType::Gpu,
          device.name,
          std::string(stored_name(limit.quantity)),
          fmt::format("{} device {}{}{}", gpu::name_of(device.runtime), device.index,
                      limit.detail.empty() ? "" : " ", limit.detail),
          limit.value,
          limit.unit};
}

/// Each card once, through CUDA where it can be, unless --gpu or --gpus names some.
std::vector<int> devices_to_measure(const WantedDevices& options, const Hardware& hardware) {
  const DeviceChoice choice(options, hardware);
  std::set<int> devices(options.gpus.begin(), options.gpus.end());
  if (options.gpu) {
    devices.insert(*options.gpu);
  }
  if (devices.empty()) {
    for (const gpu::Runtime runtime : {gpu::Runtime::cuda, gpu::Runtime::opencl}) {
      for (const int index : hardware.gpus.gpu_indexes(runtime)) {
        const std::optional<int> twin = hardware.device(index).same_card;
        if (!twin || !devices.contains(*twin)) {
          devices.insert(index);
        }
      }
    }
  }
  if (options.required &&
      std::ranges::all_of(devices, [&](int index) { return hardware.device(index).is_cpu; })) {
    throw UsageError("--require-gpu: no GPU is among the devices; see --list-devices");
  }
  return {devices.begin(), devices.end()};
}

}  // namespace

Status measure_limits(const Invocation& invocation) {
  const Hardware& hardware = invocation.hardware;
  const WantedDevices& asked = invocation.options.devices;
  Plan plan{scaling::Study::Limits};
  std::vector<int> devices = devices_to_measure(asked, hardware);
  if (devices.empty()) {
    plan.notes.push_back("measuring the CPU alone: " +
                         DeviceChoice(asked, hardware).single(gpu::Runtime::cuda).why_empty);
  }
  std::erase_if(devices, [&](int index) {
    const auto budget = asked.budget.bytes(index, hardware.device(index).total_bytes);
    const bool over = budget && *budget < gpu::limits_device_bytes;
    if (over) {
      plan.notes.push_back(fmt::format(
          "skipping device {}: needs {}, and {} is allowed by --vram-budget", index,
          reporting::bytes_text(gpu::limits_device_bytes), reporting::bytes_text(*budget)));
    }
    return over;
  });
  if (invocation.dry_run) {
    invocation.console().notes(plan.notes);
    invocation.console().print(fmt::format("Would measure the CPU{}{}.\n",
                                           devices.empty() ? "" : " and devices ",
                                           fmt::join(devices, ", ")));
    return Status::done;
  }

  Recording recording(invocation.context(), plan);
  invocation.console().show_status("Measuring the CPU's limits");
  std::vector<scaling::Limit> limits = cpu_limits(hardware);
  recording.folder().write_limits(limits);
  invocation.console().show_status("Measuring the devices' limits");
  try {
    recording.start_devices(devices);
    for (const gpu::Limit& limit : hardware.device_limits(devices)) {
      limits.push_back(as_record(limit, hardware));
    }
  } catch (const gpu::DeviceError& error) {
    recording.fault(error.what());
  }
  recording.folder().write_limits(limits);
  return recording.finish();
}

}  // namespace gpubench::app
