#include "app/modes/resume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/record/describe_run.hpp"
#include "app/record/private_paths.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/results_folder.hpp"

namespace gpubench::app {

void require_same_machine_and_build(const scaling::RunRecord& run, const Hardware& hardware) {
  const scaling::MachineRecord here = describe_machine(hardware, run.machine.name);
  if (const auto difference = scaling::allotment_difference(run.machine, here)) {
    throw UsageError("--resume: the run began on other hardware: " + *difference);
  }
  if (const auto difference = scaling::build_difference(run.build, describe_build())) {
    throw UsageError("--resume: the run began with another build: " + *difference);
  }
}

std::optional<scaling::RunRecord> run_to_resume(const std::filesystem::path& folder) {
  std::optional<scaling::RunRecord> run = reporting::resumable_run(folder);
  if (!run && !reporting::has_results(folder)) {
    throw reporting::FileError(folder, "there is no run here to resume");
  }
  if (run && (!scaling::can_resume(run->dataset()) || run->command_line.empty())) {
    throw UsageError(
        fmt::format("--resume: the unfinished run has no plan to go on with; run it again: {}",
                    fmt::join(run->command_line, " ")));
  }
  return run;
}

std::vector<std::string> arguments_of(const scaling::RunRecord& run) {
  std::vector<std::string> arguments(run.command_line.begin() + 1, run.command_line.end());
  std::ranges::transform(arguments, arguments.begin(), with_home_expanded);
  return arguments;
}

void require_same_plan(const Invocation& invocation, const Plan& plan) {
  if (!invocation.resumed) {
    return;
  }
  const scaling::RunRecord& run = *invocation.resumed;
  for (const auto& [subject, value] : plan.resume_conditions) {
    if (!run.options.contains(subject) || run.options.at(subject) != value) {
      throw UsageError(fmt::format("--resume: {} has changed since the run began", subject));
    }
  }
  const auto is_same = [](const Case& planned, const scaling::PlannedCase& stored) {
    return planned.key() == scaling::CaseKey{stored.task, stored.variant, stored.size};
  };
  if (!std::ranges::equal(plan.of_version(false).cases, run.plan, is_same)) {
    throw UsageError(
        "--resume: the run began with another plan; start it as it was started, with "
        "the same program and number of ranks");
  }
}

}  // namespace gpubench::app
