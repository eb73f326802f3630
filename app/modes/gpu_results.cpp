// --gpu-results: measures this CPU at the sizes of someone else's GPU rows.

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "app/modes/default_request.hpp"
#include "app/modes/dry_run.hpp"
#include "app/modes/foreign_rows.hpp"
#include "app/modes/modes.hpp"
#include "app/modes/resume.hpp"
#include "app/modes/sweep.hpp"

namespace gpubench::app {
namespace {

/// The CPU must solve the problem that the GPU solved.
Settings adopted_settings(const Workload& workload, const Settings& theirs, const Settings& typed) {
  Settings settings = workload.settings_from(typed);
  for (const Parameter& parameter : workload.parameters) {
    if (parameter.tunes != nullptr) {
      continue;
    }
    const std::string value = parameter.parse(parameter.value_in(theirs));
    if (typed.contains(parameter.key) && typed.at(parameter.key) != value) {
      throw UsageError(fmt::format("--gpu-results: {} ran there with {} {}, and here would with {}",
                                   workload.name(), parameter.flag, value,
                                   typed.at(parameter.key)));
    }
    settings[parameter.key] = value;
  }
  return settings;
}

/// `rows` have a task and a size.
template <typename Rows>
Request request_for(const Rows& rows, const scaling::SettingsByTask& settings,
                    const Invocation& invocation) {
  const Options& options = invocation.options;
  Request request = default_request(invocation);
  for (TaskRequest& task : request.tasks) {
    const std::string& name = task.workload->name();
    task.sizes.clear();
    for (const auto& row : rows) {
      if (row.task == name) {
        task.sizes.insert(row.size);
      }
    }
    if (!task.sizes.empty()) {
      task.settings =
          adopted_settings(*task.workload, settings.contains(name) ? settings.at(name) : Settings{},
                           options.problems.parameters);
    }
    task.run_limit_seconds = options.protocol.max_run_seconds.value_or(0);
  }
  std::erase_if(request.tasks, [](const TaskRequest& task) { return task.sizes.empty(); });
  ask_for_fastest_cpu(request);
  return request;
}

/// Each task keeps its smallest size, so that it has a verdict.
void keep_quick_sizes(std::vector<scaling::Sample>& rows, const Invocation& invocation) {
  for (const Workload& workload : invocation.program.workloads) {
    if (workload.sizes.quick.empty()) {
      continue;
    }
    std::int64_t smallest = std::numeric_limits<std::int64_t>::max();
    for (const scaling::Sample& row : rows) {
      smallest = row.task == workload.name() ? std::min(smallest, row.size) : smallest;
    }
    const std::int64_t largest =
        std::max(smallest, static_cast<std::int64_t>(std::ranges::max(workload.sizes.quick)));
    if (std::erase_if(rows, [&](const scaling::Sample& row) {
          return row.task == workload.name() && row.size > largest;
        }) > 0) {
      invocation.console().note(fmt::format("--quick leaves out the GPU rows of {} above size {}",
                                            workload.name(), largest));
    }
  }
}

reporting::Timings wanted_rows(const Invocation& invocation) {
  std::set<std::string> tasks;
  for (const Workload* workload : chosen_workloads(invocation)) {
    tasks.insert(workload->name());
  }
  reporting::Timings rows =
      gpu_rows_for(invocation.program, invocation.options, tasks, "this run does not measure");
  if (invocation.options.problems.preset == Preset::quick) {
    keep_quick_sizes(rows.samples, invocation);
  }
  return rows;
}

}  // namespace

Status judge_against_gpu_results(const Invocation& invocation) {
  // A resumed run has the rows in its folder, unless it stopped at once. Their source may be gone.
  const std::optional<scaling::RunRecord>& resumed = invocation.resumed;
  const bool imported = resumed && resumed->options.contains("gpu_rows");
  reporting::Timings rows = imported ? reporting::Timings{} : wanted_rows(invocation);
  const Plan plan = make_plan(resumed ? request_for(resumed->plan, resumed->settings, invocation)
                                      : request_for(rows.samples, rows.settings, invocation),
                              invocation.hardware);
  require_same_plan(invocation, plan);
  if (invocation.dry_run) {
    return show_plan(invocation, plan);
  }
  Recording recording(invocation.context(), plan);
  if (!imported) {
    const auto whole = invocation.program.interrupts->defer();
    invocation.console().notes(recording.folder().import_gpu_rows(std::move(rows)));
    recording.writer().remember("gpu_rows", "imported");
  }
  measure_plan(invocation, plan, recording);
  return recording.finish();
}

}  // namespace gpubench::app
