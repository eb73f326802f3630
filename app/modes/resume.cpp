#include <fmt/format.h>

#include "app/cli/parse.hpp"
#include "app/modes/modes.hpp"
#include "app/record/circumstances.hpp"
#include "reporting/file_error.hpp"
#include "reporting/results_folder.hpp"

namespace gpubench::app {
namespace {

void require_same_circumstances(const scaling::RunRecord& run, const Hardware& hardware) {
  const scaling::MachineRecord here = describe_machine(hardware, run.machine.name);
  if (const auto difference = scaling::hardware_difference(run.machine, here)) {
    throw UsageError("--resume: the run began on other hardware: " + *difference);
  }
  if (const auto difference = scaling::build_difference(run.build, describe_build())) {
    throw UsageError("--resume: the run began with another build: " + *difference);
  }
  // The plan's thread counts follow from these, and so does what their rows mean.
  const scaling::CpuRecord& then = run.machine.cpu;
  if (then.usable_cpus != here.cpu.usable_cpus || then.usable_cores != here.cpu.usable_cores) {
    throw UsageError(fmt::format(
        "--resume: the run could use {} CPUs on {} cores, and this process may use {} on {}",
        then.usable_cpus, then.usable_cores, here.cpu.usable_cpus, here.cpu.usable_cores));
  }
}

}  // namespace

std::optional<Invocation> interrupted_invocation(const Program& program, const Options& options,
                                                 const std::vector<FlagGroup>& flags) {
  const std::filesystem::path& folder = options.output.folder;
  const std::optional<scaling::RunRecord> run = reporting::resumable_run(folder);
  if (!run && !reporting::has_results(folder)) {
    throw reporting::FileError(folder, "there is no run here to resume");
  }
  if (!run) {
    program.console->note("nothing to resume: every run in this folder is finished");
    return std::nullopt;
  }
  if (run->study == scaling::Study::Crossover || run->study == scaling::Study::Limits ||
      run->command_line.empty()) {
    throw UsageError(
        fmt::format("--resume: the unfinished run has no plan to go on with; run it again: {}",
                    fmt::join(run->command_line, " ")));
  }
  Invocation invocation{
      program, parse_options({run->command_line.begin() + 1, run->command_line.end()}, flags),
      program.probe_hardware(), run};
  require_same_circumstances(*run, invocation.hardware);
  OutputOptions& output = invocation.options.output;
  output.folder = folder;
  output.dry_run = options.output.dry_run;
  output.machine = run->machine.name;
  if (options.output.physical_cores) {
    output.physical_cores = options.output.physical_cores;
  }
  return invocation;
}

}  // namespace gpubench::app
