// The modes that describe the machine and the build.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/modes/modes.hpp"
#include "app/record/describe_run.hpp"
#include "reporting/content/content.hpp"
#include "reporting/text/text.hpp"
#include "reporting/writers/terminal.hpp"

namespace gpubench::app {
namespace {

std::string describe(const gpu::DeviceInfo& device) {
  std::string text =
      fmt::format("  {}  {}\n     {:.1f} GiB", device.index, reporting::printable(device.name),
                  static_cast<double>(device.total_bytes) / 0x1p30);
  if (device.is_cpu) {
    text += fmt::format("; {}, which runs only when --gpu or --gpus picks it",
                        device.is_accelerator ? "an accelerator that is no GPU" : "a CPU");
  } else if (device.is_integrated) {
    text += "; integrated";
  }
  if (device.same_card) {
    text += fmt::format("; the same card as {}", *device.same_card);
  } else if (device.duplicate_of) {
    text += fmt::format("; the same card as {}, under another driver", *device.duplicate_of);
  }
  if (!device.peers.empty()) {
    text += fmt::format("; peer links to {}", fmt::join(device.peers, ", "));
  }
  return text + '\n';
}

}  // namespace

Status list_devices(const Program& program) {
  const Hardware hardware = program.probe_hardware();
  const host::Topology& cpu = hardware.cpu;
  std::string text = fmt::format(
      "CPU: {}\n  {} of {} cores{} and {} of {} hardware threads usable; {}; {:.1f} GiB "
      "available\n",
      reporting::printable(cpu.model), cpu.usable_cores, cpu.physical_cores,
      cpu.fast_cores < cpu.usable_cores ? fmt::format(" ({} fast)", cpu.fast_cores) : "",
      cpu.usable_cpus, cpu.logical_cpus, instruction_set(hardware.isas.back()).token,
      static_cast<double>(hardware.available_memory()) / 0x1p30);
  for (const gpu::Runtime runtime : {gpu::Runtime::cuda, gpu::Runtime::opencl}) {
    const gpu::RuntimeInfo& info = hardware.gpus.info(runtime);
    text += fmt::format(
        "{}: {}\n", gpu::name_of(runtime),
        reporting::printable(info.absent_reason.empty() ? "driver " + info.driver_version
                                                        : "no devices: " + info.absent_reason));
    for (const gpu::DeviceInfo& device : hardware.gpus.devices) {
      text += device.runtime == runtime ? describe(device) : "";
    }
  }
  program.console->print(text);
  return Status::done;
}

Status list_cards(const Program& program) {
  program.console->print(reporting::terminal_text(
      reporting::cards_table("Cards for --what-if", scaling::built_in_cards()),
      program.console->out().style));
  return Status::done;
}

Status show_version(const Program& program) {
  const scaling::BuildRecord build = describe_build();
  program.console->print(fmt::format("gpubench {} (commit {})\nBack ends: {}\nBuilt by {}, as {}\n",
                                     build.version, build.commit, fmt::join(build.back_ends, ", "),
                                     build.compiler, build.build_type));
  return Status::done;
}

}  // namespace gpubench::app
