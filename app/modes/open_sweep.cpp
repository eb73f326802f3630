// Strong scaling where some task has no sizes: those double, and then the crossover is bisected.

#include <algorithm>

#include "app/measure/runner.hpp"
#include "app/modes/crossover/after_sweep.hpp"
#include "app/modes/dry_run.hpp"
#include "app/modes/growth.hpp"
#include "app/modes/modes.hpp"
#include "app/modes/resume.hpp"
#include "app/modes/usual_request.hpp"

namespace gpubench::app {
namespace {

/// Such a variant would spend most of the budget, and cannot change the answer.
constexpr FarBehind behind_its_side{.ratio = 4, .from_ms = 50};
/// Of the budget. The rest is for the bisection, or with no GPU variant for the report alone.
constexpr double doubling_share = 0.7;
constexpr double doubling_share_with_no_gpu = 0.9;

void double_sizes(const Invocation& invocation, const Plan& plan, double deadline_ms,
                  Recording& recording) {
  const Options& options = invocation.options;
  Protocol protocol = usual_protocol(options);
  if (options.variants.threads.empty() && options.variants.requests.empty()) {
    protocol.skips = behind_its_side;
  }
  const bool has_gpu = std::ranges::any_of(plan.cases, [](const Case& planned) {
    return planned.can_run() && planned.variant.family->needs_device();
  });
  const double now_ms = invocation.program.clock();
  const double share = has_gpu ? doubling_share : doubling_share_with_no_gpu;
  grow_sizes(plan, protocol, options.devices.budget, now_ms + (share * (deadline_ms - now_ms)),
             recording);
}

}  // namespace

bool has_task_without_sizes(const Invocation& invocation) {
  return std::ranges::any_of(chosen_workloads(invocation), [&](const Workload* workload) {
    return usual_task(*workload, invocation.options).sizes.empty();
  });
}

Status sweep_open_ended(const Invocation& invocation) {
  Request request = usual_request(invocation);
  std::vector<const Workload*> open;
  for (TaskRequest& task : request.tasks) {
    if (task.sizes.empty()) {
      task.sizes = {first_size_of(*task.workload)};
      open.push_back(task.workload);
    }
  }
  const Plan plan = make_plan(request, invocation.hardware);
  const Plan doubling = part_of(plan, open, true);
  if (invocation.dry_run) {
    invocation.console().note(
        "a workload with no sizes starts at the one shown; they double within --budget");
    return show_plan(invocation, plan);
  }
  if (invocation.resumed && invocation.resumed->origin == scaling::Origin::Search) {
    require_same_conditions(invocation, plan);
    return narrow_crossovers(invocation, doubling, budget_deadline_ms(invocation));
  }
  require_same_plan(invocation, plan);

  if (const Destination& destination = invocation.destination;
      !invocation.resumed && !destination.append) {
    // An earlier search, of what may be other code, would be pooled into this run's answer.
    invocation.console().notes(
        reporting::ResultsFolder(destination.folder).make_room_for(scaling::search_dataset));
  }
  std::optional<Recording> recording(std::in_place, invocation.context(), plan);
  run_cases(part_of(plan, open, false), usual_protocol(invocation.options), *recording);
  const double deadline_ms = budget_deadline_ms(invocation);
  double_sizes(invocation, doubling, deadline_ms, *recording);
  if (!has_crossover_to_narrow(invocation, doubling)) {
    return recording->finish();
  }
  const Status swept = recording->close();
  recording.reset();
  const Status searched = narrow_crossovers(invocation, doubling, deadline_ms);
  return swept == Status::done ? searched : swept;
}

}  // namespace gpubench::app
