#include "app/modes/default_request.hpp"

#include <algorithm>

#include "app/plan/candidates.hpp"
#include "app/plan/thread_counts.hpp"

namespace gpubench::app {
namespace {

constexpr double default_run_limit_seconds = 5;
/// Enough to find a slowdown of a quarter on a shared machine.
constexpr int baseline_runs = 30;
/// Waking a process costs a run about 0.1 ms, which would favour the version that repeats more
/// often.
constexpr double baseline_shortest_run_ms = 5;

std::vector<int> default_threads(Preset preset, const host::Topology& cpu) {
  switch (preset) {
    case Preset::thesis:
      return {1, 2, 4, 6, 8, 12};
    case Preset::quick:
      return with_topology_counts({4, 6}, cpu);
    case Preset::node:
      return thread_doubling(cpu);
    default:
      return thread_sweep(cpu);
  }
}

bool is_in_preset(Preset preset, const Family& family) {
  const bool textbook = family.effort == Effort::Textbook;
  if (preset == Preset::thesis) {
    return textbook && family.counted != Counted::devices;
  }
  return preset != Preset::node || !textbook;
}

bool is_chosen_task(const std::string& task, const Invocation& invocation) {
  const ProblemOptions& problems = invocation.options.problems;
  const Workload& workload =
      *std::ranges::find(invocation.program.workloads, task, &Workload::name);
  if (workload.always_runs) {
    return true;
  }
  if (!problems.tasks.empty() || !problems.workload_files.empty()) {
    return std::ranges::count(problems.tasks, task) > 0;
  }
  if (!problems.sizes.empty()) {
    return problems.sizes.contains(task);
  }
  return problems.preset != Preset::thesis || workload.in_thesis_suite;
}

std::vector<scaling::Precision> wanted_precisions(const Options& options) {
  using enum scaling::Precision;
  if (!options.problems.precisions.empty()) {
    return options.problems.precisions;
  }
  if (options.mode == Mode::gpu_results) {
    return {Fp32, Fp64, Tf32};  // Whichever the GPU's rows have.
  }
  return options.mode == Mode::what_if ? std::vector{Fp32, Fp64} : std::vector{Fp32};
}

/// Whether --precision chooses between this workload and others.
bool has_other_precisions(const Workload& workload, const Invocation& invocation) {
  return !workload.same_work_as.empty() ||
         std::ranges::count(invocation.program.workloads, workload.name(),
                            &Workload::same_work_as) > 0;
}

const std::string& work_of(const Workload& workload) {
  return workload.same_work_as.empty() ? workload.name() : workload.same_work_as;
}

/// At the typed sizes, or else the preset's.
TaskRequest default_task(const Workload& workload, const Options& options) {
  const ProblemOptions& problems = options.problems;
  const auto typed = problems.sizes.find(workload.name());
  const bool is_typed = typed != problems.sizes.end();
  const std::vector<std::size_t>& built_in =
      problems.preset == Preset::quick ? workload.sizes.quick : workload.sizes.standard;
  const std::vector<std::size_t>& sizes = is_typed ? typed->second : built_in;
  const bool unlimited = is_typed || workload.sizes.chosen_by_user ||
                         options.study.typed_weak_base || problems.preset == Preset::thesis;
  TaskRequest task{
      &workload,
      {sizes.begin(), sizes.end()},
      workload.settings_from(problems.parameters),
      options.protocol.max_run_seconds.value_or(unlimited ? 0 : default_run_limit_seconds)};
  if (!is_typed && problems.preset == Preset::node) {
    task.sizes.insert(workload.sizes.large.begin(), workload.sizes.large.end());
  }
  return task;
}

}  // namespace

std::vector<const Workload*> chosen_workloads(const Invocation& invocation) {
  const ProblemOptions& problems = invocation.options.problems;
  const std::vector<scaling::Precision> precisions = wanted_precisions(invocation.options);
  std::vector<const Workload*> chosen;
  bool uses_precisions = false;
  for (const Workload& workload : invocation.program.workloads) {
    bool wanted = is_chosen_task(work_of(workload), invocation);
    if (wanted && has_other_precisions(workload, invocation)) {
      uses_precisions = true;
      wanted = std::ranges::count(precisions, workload.model.precision) > 0;
    }
    const bool by_own_name =
        !workload.same_work_as.empty() && std::ranges::count(problems.tasks, workload.name()) > 0;
    if (wanted || by_own_name) {
      chosen.push_back(&workload);
    }
  }
  if (!problems.precisions.empty() && !uses_precisions) {
    throw UsageError(
        "--precision applies to matmul, which is not among the tasks; add it to --tasks");
  }
  return chosen;
}

Request default_request(const Invocation& invocation) {
  const Options& options = invocation.options;
  const Preset preset = options.problems.preset;
  Request request{.variants = options.variants,
                  .devices = options.devices,
                  .default_threads = default_threads(preset, invocation.hardware.cpu)};
  for (const Workload* workload : chosen_workloads(invocation)) {
    request.tasks.push_back(default_task(*workload, options));
  }
  for (const Workload& workload : invocation.program.workloads) {
    // Sizes that another precision of the task uses are not wasted.
    const auto is_same_work = [&](const TaskRequest& task) {
      return work_of(*task.workload) == work_of(workload);
    };
    const bool stands_for_its_work =
        std::ranges::count(request.tasks, &workload, &TaskRequest::workload) > 0 ||
        (workload.same_work_as.empty() && std::ranges::none_of(request.tasks, is_same_work));
    if (stands_for_its_work && options.problems.sizes.contains(workload.name())) {
      request.given_sizes.push_back(&workload);
    }
  }
  if (options.variants.requests.empty()) {
    request.admits = [preset](const Family& family) { return is_in_preset(preset, family); };
  }
  return request;
}

void ask_for_fastest_cpu(Request& request) {
  request.admits = [](const Family& family) { return !family.needs_device(); };
  if (request.variants.requests.empty()) {
    request.rivals = Rivals::side;
    request.filters.emplace_back(drop_baselines);
  }
}

Protocol default_protocol(const Options& options) {
  const bool quick = options.problems.preset == Preset::quick;
  const bool compares_versions = options.mode == Mode::baseline;
  const int runs = compares_versions ? baseline_runs : 10;
  return {.warm_ups = options.protocol.warm_ups.value_or(quick ? 1 : 3),
          .wakes_gpus = !options.protocol.warm_ups,
          .default_runs = quick ? runs / 2 : runs,
          .shortest_run_ms = compares_versions ? baseline_shortest_run_ms : 1,
          .exact_runs = options.protocol.runs,
          .target_error_percent = options.protocol.target_error_percent,
          .may_skip_turns = !compares_versions,
          .reloads_each_turn = compares_versions,
          .slowdown_to_confirm = compares_versions
                                     ? std::optional(1 + (options.saved.threshold_percent / 100))
                                     : std::nullopt};
}

Protocol short_protocol(const Options& options) {
  Protocol protocol = default_protocol(options);
  protocol.warm_ups = options.protocol.warm_ups.value_or(1);
  if (options.mode != Mode::baseline) {
    protocol.default_runs = scaling::fewest_runs_for_interval;
  }
  protocol.may_skip_turns = false;
  return protocol;
}

}  // namespace gpubench::app
