#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/options.hpp"
#include "app/modes/own_workloads.hpp"
#include "app/process/status.hpp"
#include "app/record/run_context.hpp"

namespace gpubench::app {

struct Invocation;

/// Runs a measuring mode in this process.
[[nodiscard]] Status measure_here(const Invocation& invocation);

/// All that gpubench takes from outside itself. Tests script any part.
struct Program {
  std::vector<Workload> workloads;
  std::function<Hardware()> probe_hardware;  ///< Never called for saved results.
  Clock clock;
  Console* console = nullptr;
  Interrupts* interrupts = nullptr;
  std::optional<std::string> default_gpu;
  std::function<std::vector<Workload>(const Options&, const Hardware&, Console&)> load_workloads =
      load_own_workloads;
  std::function<Status(const Invocation&)> measure = measure_here;
  /// Called between cases, when nothing is being timed.
  std::function<void()> after_case = [] {};
  std::function<void(const RunEvent&)> on_event = [](const RunEvent& /*ignored*/) {};
};

/// What a measuring mode works from.
struct Invocation {
  const Program& program;
  const Options options;
  Hardware hardware;
  std::optional<scaling::RunRecord> resumed;
  /// As in the options, but for a resumed run and for a node of a fleet.
  Destination destination = options.destination;
  bool dry_run = options.dry_run;

  [[nodiscard]] Console& console() const { return *program.console; }
  /// It refers to `hardware`.
  [[nodiscard]] RunContext context() const {
    return {&hardware,   program.clock,     program.console, program.interrupts, program.after_case,
            destination, options.arguments, resumed,         program.on_event};
  }
};

}  // namespace gpubench::app
