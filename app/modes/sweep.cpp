#include "app/modes/sweep.hpp"

#include <algorithm>

#include "app/measure/runner.hpp"
#include "app/measure/search/search.hpp"
#include "app/modes/default_request.hpp"
#include "app/modes/dry_run.hpp"
#include "app/modes/modes.hpp"
#include "app/modes/resume.hpp"
#include "app/plan/candidates.hpp"
#include "app/plan/thread_counts.hpp"

namespace gpubench::app {
namespace {

void ask_for_weak_scaling(Request& request, const StudyOptions& study) {
  request.study = scaling::Study::Weak;
  request.weak = WeakScaling{study.weak_base(), study.strict_gustafson};
  if (study.strict_gustafson && !request.variants.requests.empty()) {
    request.variants.requests.push_back({&family::sequential});
  }
}

void ask_for_granularity(Request& request, const Options& options) {
  using enum scaling::Study;
  request.study = request.weak ? WeakGranularity : Granularity;
  if (options.study.ilgpu_file_names) {
    request.origin = scaling::Origin::IlgpuSweep;
  }
  request.admits = [](const Family& family) {
    return family.effort == Effort::Textbook && family.runtime &&
           family.counted == Counted::nothing;
  };
  request.elements_per_thread = options.study.elements_per_thread;
  if (request.elements_per_thread.empty()) {
    request.elements_per_thread = options.problems.preset == Preset::quick
                                      ? std::vector{16, 8, 4, 2, 1}
                                      : std::vector{64, 32, 16, 8, 4, 2, 1};
  }
}

void ask_for_crossover(Request& request) {
  request.origin = scaling::Origin::Search;
  request.filters.emplace_back(keep_comparable);
  if (request.variants.requests.empty()) {
    request.filters.emplace_back(drop_baselines);
  }
}

/// Whoever types threads, sizes or a time limit gets every case of them.
bool may_spare_thread_counts(const Options& options) {
  return options.mode == Mode::strong && options.problems.preset != Preset::thesis &&
         options.problems.sizes.empty() && options.variants.threads.empty() &&
         options.variants.requests.empty() && !options.protocol.max_run_seconds;
}

bool takes_own_sizes(Mode mode) { return mode == Mode::strong || mode == Mode::baseline; }

/// The three ways of asking for a search differ only in which tasks they leave to it.
bool is_left_to_search(const TaskRequest& task, const Options& options) {
  return options.mode == Mode::crossover || (takes_own_sizes(options.mode) && task.sizes.empty()) ||
         (options.mode == Mode::what_if && !options.problems.sizes.contains(task.workload->name()));
}

void leave_to_search(TaskRequest& task, const Options& options) {
  const std::vector<std::size_t>& own = task.workload->sizes.standard;
  task.sizes = {own.empty() ? 1 : std::ranges::min(own)};
  task.run_limit_seconds = options.protocol.max_run_seconds.value_or(0);
  task.is_searched = true;
}

double budget_seconds(const Options& options) {
  return options.study.budget_seconds.value_or(options.problems.preset == Preset::quick ? 10 : 60);
}

}  // namespace

Request sweep_request(const Invocation& invocation) {
  const Options& options = invocation.options;
  Request request = default_request(invocation);
  if (options.mode == Mode::weak || options.mode == Mode::weak_granularity) {
    ask_for_weak_scaling(request, options.study);
  }
  if (options.mode == Mode::granularity || options.mode == Mode::weak_granularity) {
    ask_for_granularity(request, options);
  }
  if (options.mode == Mode::crossover) {
    ask_for_crossover(request);
  }
  if (options.mode == Mode::what_if) {
    ask_for_fastest_cpu(request);
  }
  if (options.mode == Mode::crossover || options.mode == Mode::what_if) {
    request.default_threads = thread_ladder(invocation.hardware.cpu);
  }
  if (may_spare_thread_counts(options)) {
    request.rivals = Rivals::thread_counts;
  }
  for (TaskRequest& task : request.tasks) {
    if (is_left_to_search(task, options)) {
      leave_to_search(task, options);
    }
  }
  if (takes_own_sizes(options.mode) && options.study.budget_seconds &&
      std::ranges::none_of(request.tasks, &TaskRequest::is_searched)) {
    throw UsageError("--budget has no effect where every task has its sizes");
  }
  return request;
}

void measure_plan(const Invocation& invocation, const Plan& plan, Recording& recording) {
  const Options& options = invocation.options;
  const StoredCases stored = review_stored_cases(recording, plan.dataset());
  run_cases(plan,
            options.mode == Mode::what_if ? short_protocol(options) : default_protocol(options),
            options.devices.budget, stored, recording);
  search_sizes(plan, short_protocol(options),
               {budget_seconds(options), options.devices.budget, options.mode == Mode::baseline},
               stored, recording);
}

Status sweep(const Invocation& invocation, const Request& request) {
  const Plan plan = make_plan(request, invocation.hardware);
  require_same_plan(invocation, plan);
  if (invocation.dry_run) {
    return show_plan(invocation, plan);
  }
  Recording recording(invocation.context(), plan);
  measure_plan(invocation, plan, recording);
  return recording.finish();
}

Status sweep(const Invocation& invocation) { return sweep(invocation, sweep_request(invocation)); }

}  // namespace gpubench::app
