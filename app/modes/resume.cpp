#include "app/modes/resume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/cli/parse.hpp"
#include "app/modes/crossover/after_sweep.hpp"
#include "app/record/describe_run.hpp"
#include "app/record/private_paths.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/results_folder.hpp"

namespace gpubench::app {
namespace {

void require_same_machine_and_build(const scaling::RunRecord& run, const Hardware& hardware) {
  const scaling::MachineRecord here = describe_machine(hardware, run.machine.name);
  if (const auto difference = scaling::allotment_difference(run.machine, here)) {
    throw UsageError("--resume: the run began on other hardware: " + *difference);
  }
  if (const auto difference = scaling::build_difference(run.build, describe_build())) {
    throw UsageError("--resume: the run began with another build: " + *difference);
  }
}

}  // namespace

std::optional<Invocation> interrupted_invocation(const Program& program, const Options& options,
                                                 const std::vector<FlagGroup>& flags) {
  const std::filesystem::path& folder = options.destination.folder;
  const std::optional<scaling::RunRecord> run = reporting::resumable_run(folder);
  if (!run && !reporting::has_results(folder)) {
    throw reporting::FileError(folder, "there is no run here to resume");
  }
  if (!run) {
    program.console->note("nothing to resume: every run in this folder is finished");
    return std::nullopt;
  }
  const bool has_plan =
      scaling::can_resume(run->dataset()) || run->options.contains(std::string(follows_sweep_key));
  if (!has_plan || run->command_line.empty()) {
    throw UsageError(
        fmt::format("--resume: the unfinished run has no plan to go on with; run it again: {}",
                    fmt::join(run->command_line, " ")));
  }
  std::vector<std::string> arguments(run->command_line.begin() + 1, run->command_line.end());
  std::ranges::transform(arguments, arguments.begin(), with_home_expanded);
  Invocation invocation{program, parse_options(arguments, flags), program.probe_hardware(), run};
  require_same_machine_and_build(*run, invocation.hardware);
  invocation.destination.folder = folder;
  invocation.destination.machine = run->machine.name;
  invocation.dry_run = options.dry_run;
  return invocation;
}

void require_same_conditions(const Invocation& invocation, const Plan& plan) {
  if (!invocation.resumed) {
    return;
  }
  const scaling::RunRecord& run = *invocation.resumed;
  for (const auto& [subject, value] : plan.resume_conditions) {
    if (!run.options.contains(subject) || run.options.at(subject) != value) {
      throw UsageError(fmt::format("--resume: {} has changed since the run began", subject));
    }
  }
}

void require_same_plan(const Invocation& invocation, const Plan& plan) {
  if (!invocation.resumed) {
    return;
  }
  require_same_conditions(invocation, plan);
  const auto is_same = [](const Case& planned, const scaling::PlannedCase& stored) {
    return planned.key() == scaling::CaseKey{stored.task, stored.variant, stored.size};
  };
  if (!std::ranges::equal(plan.cases, invocation.resumed->plan, is_same)) {
    throw UsageError(
        "--resume: the run began with another plan; start it as it was started, with "
        "the same program and number of ranks");
  }
}

}  // namespace gpubench::app
