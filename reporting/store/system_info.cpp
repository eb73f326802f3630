#include "reporting/store/system_info.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reporting/store/layout.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

std::string gibibytes(std::uint64_t bytes) {
  return fmt::format("{:.1f} GiB", static_cast<double>(bytes) / (1 << 30));
}

std::string assignments(const std::map<std::string, std::string>& values) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const auto& [name, value] : values) {
    parts.push_back(fmt::format("{}={}", name, value));
  }
  return known_parts(std::move(parts));
}

}  // namespace

std::string system_info(const scaling::RunRecord& run) {
  std::string text;
  const auto add = [&text](std::string_view label, const std::string& value) {
    if (!value.empty()) {
      text += fmt::format("{:<16} {}\n", printable(label) + ":", printable(value));
    }
  };
  const scaling::MachineRecord& machine = run.machine;
  const scaling::CpuRecord& cpu = machine.cpu;
  add("Run", known_parts({run.id, std::string(dataset_name(run.dataset()))}));
  add("Started", run.time);
  add("Command", fmt::to_string(fmt::join(run.command_line, " ")));
  add("Machine", machine.name);
  add("System", known_parts({machine.os, machine.kernel, machine.wsl ? "under WSL" : ""}));
  add("CPU", cpu.model);
  add("Cores", fmt::format("{} physical ({} usable), {} logical ({} usable), packages: {}",
                           cpu.physical_cores, cpu.usable_cores, cpu.logical_cpus, cpu.usable_cpus,
                           cpu.packages));
  add("Caches", fmt::format("L1d {} KiB, L2 {} KiB, L3 {} KiB", cpu.l1d_bytes / 1024,
                            cpu.l2_bytes / 1024, cpu.l3_bytes / 1024));
  add("Governor", machine.governor);
  add("Memory", machine.memory_bytes == 0 ? "" : gibibytes(machine.memory_bytes));
  for (const scaling::DeviceRecord& device : machine.devices) {
    add(fmt::format("Device {}", device.index),
        known_parts({device.name, device.runtime, gibibytes(device.memory_bytes),
                     device.driver.empty() ? "" : "driver " + device.driver}));
  }
  add("Devices", machine.devices.empty() ? "none" : "");
  add("gpubench", known_parts({run.build.version, run.build.commit, run.build.build_type}));
  add("Compiler", known_parts({run.build.compiler, run.build.flags}));
  add("Back ends", known_parts(run.build.back_ends));
  add("BLAS", known_parts({run.build.blas_library, run.build.blas_kernel}));
  add("Environment", assignments(run.environment));
  for (const auto& [task, settings] : run.settings) {
    add(task, assignments(settings));
  }
  for (const std::string& note : run.notes) {
    add("Note", note);
  }
  return text;
}

}  // namespace gpubench::reporting
