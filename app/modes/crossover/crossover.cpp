#include "app/modes/crossover/crossover.hpp"

#include <fmt/format.h>

#include "app/modes/crossover/comparer.hpp"
#include "app/modes/dry_run.hpp"
#include "app/modes/growth.hpp"
#include "app/modes/modes.hpp"
#include "app/modes/usual_request.hpp"
#include "app/plan/thread_counts.hpp"

namespace gpubench::app {
namespace {

std::string outcome(const Bracket& bracket, const std::string& stop_reason) {
  const auto [low, high] = bracket;
  const std::string ending = stop_reason.empty() ? "" : "; the search ended because " + stop_reason;
  if (low && high) {
    return fmt::format("the GPU starts to win between {} and {}{}", *low, *high, ending);
  }
  if (low) {
    return fmt::format("the GPU never wins up to {}{}", *low, ending);
  }
  return (high ? fmt::format("the GPU wins all the way down to {}", *high) : "nothing is known") +
         ending;
}

}  // namespace

Request crossover_request(const Invocation& invocation) {
  Request request = usual_request(invocation);
  request.origin = scaling::Origin::Search;
  request.usual_threads = thread_ladder(invocation.hardware.cpu);
  request.candidates_only = true;
  request.needs_both_sides = true;
  for (TaskRequest& task : request.tasks) {
    task.sizes = {first_size_of(*task.workload)};
  }
  return request;
}

void search_for_crossover(const std::vector<Case>& cases, const MemoryBudget& budget,
                          double deadline_ms, Recording& recording, const Bracket& known) {
  const Workload& workload = *cases.front().workload;
  Comparer comparer(recording, cases, budget, deadline_ms);
  const Bracket bracket = bracket_crossover(
      cases.front().size, [&](std::size_t size) { return comparer.compare_at(size); },
      [&](std::size_t size) { return workload.sizes.allowed(size); }, known);
  comparer.record_widest_loser();
  recording.note(fmt::format("{}: {}", workload.name(), outcome(bracket, comparer.stop_reason())));
}

Status search_for_crossovers(const Invocation& invocation) {
  const Clock& clock = invocation.program.clock;
  const double deadline_ms = budget_deadline_ms(invocation);
  const Request request = crossover_request(invocation);
  const Plan plan = make_plan(request, invocation.hardware);
  if (invocation.dry_run) {
    return show_plan(invocation, plan);
  }

  Recording recording(invocation.context(), plan);
  for (const Case& planned : plan.cases) {
    // The contexts are created first, so that their cost counts against no size.
    recording.attempt(planned, [&] { recording.start_devices(planned.variant.devices); });
  }
  std::vector<std::vector<Case>> tasks;
  for (const TaskRequest& task : request.tasks) {
    if (std::vector<Case> cases = plan.cases_of(*task.workload); !cases.empty()) {
      tasks.push_back(std::move(cases));
    }
  }
  auto tasks_left = static_cast<double>(tasks.size());
  for (const std::vector<Case>& cases : tasks) {
    const double now_ms = clock();
    search_for_crossover(cases, request.devices.budget,
                         now_ms + ((deadline_ms - now_ms) / tasks_left--), recording);
  }
  return recording.finish();
}

}  // namespace gpubench::app
