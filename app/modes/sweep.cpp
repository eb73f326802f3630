#include <fmt/format.h>

#include <algorithm>

#include "app/measure/runner.hpp"
#include "app/modes/dry_run.hpp"
#include "app/modes/modes.hpp"

namespace gpubench::app {
namespace {

/// The same flags give another plan with another program, or another number of ranks.
void require_same_plan(const Plan& plan, const scaling::RunRecord& run) {
  const auto is_same = [](const Case& planned, const scaling::PlannedCase& stored) {
    return planned.key() == scaling::CaseKey{stored.task, stored.variant, stored.size};
  };
  if (!std::ranges::equal(plan.cases, run.plan, is_same)) {
    throw UsageError(
        "--resume: the run began with another plan; start it as it was started, with "
        "the same program and number of ranks");
  }
}

Status sweep_beside(const Invocation& invocation, std::optional<reporting::GpuRows> gpu_rows) {
  const Plan plan =
      make_plan(invocation.options, invocation.program.workloads, invocation.hardware);
  if (invocation.resumed) {
    require_same_plan(plan, *invocation.resumed);
  }
  if (invocation.options.output.dry_run) {
    return show_plan(invocation, plan);
  }
  Recording recording(invocation, plan);
  if (gpu_rows) {
    const auto whole = invocation.program.interrupts->defer();
    recording.folder().import_gpu_rows(std::move(*gpu_rows));
  }
  run_cases(invocation, plan, recording);
  return recording.finish();
}

/// The CPU must solve the problem that the GPU solved.
void adopt_settings(const Workload& workload, const Settings& theirs, Settings& ours) {
  for (const Parameter& parameter : workload.parameters) {
    const std::string value = parameter.parse(parameter.value_in(theirs));
    if (parameter.tunes == nullptr &&
        ours.try_emplace(parameter.key, value).first->second != value) {
      throw UsageError(fmt::format("--gpu-results: {} ran there with {} {}, and here would with {}",
                                   workload.name(), parameter.flag, value, ours.at(parameter.key)));
    }
  }
}

}  // namespace

Status sweep(const Invocation& invocation) { return sweep_beside(invocation, std::nullopt); }

Status judge_against_gpu_results(Invocation invocation) {
  ProblemOptions& problems = invocation.options.problems;
  if (const std::optional<scaling::RunRecord>& run = invocation.resumed) {
    // The rows are in the folder by now, and their source may be gone.
    for (const scaling::PlannedCase& planned : run->plan) {
      problems.sizes[planned.task].push_back(planned.size);
      const Settings& settings = run->settings.at(planned.task);
      problems.parameters.insert(settings.begin(), settings.end());
    }
    problems.tasks.clear();
    return sweep(invocation);
  }

  reporting::GpuRows rows = reporting::load_gpu_rows(invocation.options.study.gpu_results);
  const std::vector<const Workload*> wanted =
      chosen_workloads(invocation.options, invocation.program.workloads);
  std::set<std::string> left_out;
  std::erase_if(rows.samples, [&](const scaling::Sample& row) {
    const bool unwanted = std::ranges::count(wanted, row.task, &Workload::name) == 0;
    if (unwanted) {
      left_out.insert(row.task);
    }
    return unwanted;
  });
  if (rows.samples.empty()) {
    throw UsageError(
        fmt::format("--gpu-results: its GPU rows are of {}, which this run does not measure",
                    fmt::join(left_out, ", ")));
  }
  for (const scaling::Sample& row : rows.samples) {
    problems.sizes[row.task].push_back(row.size);
  }
  problems.tasks.clear();
  for (const Workload* workload : wanted) {
    if (problems.sizes.contains(workload->name())) {
      adopt_settings(*workload, rows.settings[workload->name()], problems.parameters);
    }
  }
  invocation.console().notes(rows.notes);
  if (!left_out.empty()) {
    invocation.console().note(fmt::format(
        "left out the GPU rows of {}, which this run does not measure", fmt::join(left_out, ", ")));
  }
  return sweep_beside(invocation, std::move(rows));
}

}  // namespace gpubench::app
