#include "app/modes/sweep.hpp"

#include "app/measure/runner.hpp"
#include "app/modes/dry_run.hpp"
#include "app/modes/modes.hpp"
#include "app/modes/resume.hpp"
#include "app/modes/usual_request.hpp"

namespace gpubench::app {
namespace {

/// Up to twelve CPUs, no count but one thread is this far behind, so it thins out only the sweeps
/// of large machines.
constexpr FarBehind middle_thread_counts{.ratio = 8, .from_ms = 250, .keeps_scaling = true};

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

/// Whoever types threads, sizes or a time limit gets every case of them.
bool chooses_its_own_cases(const Options& options) {
  return options.mode == Mode::strong && options.problems.preset != Preset::thesis &&
         options.problems.sizes.empty() && options.variants.threads.empty() &&
         options.variants.requests.empty() && !options.protocol.max_run_seconds;
}

}  // namespace

Request sweep_request(const Invocation& invocation) {
  const Options& options = invocation.options;
  Request request = usual_request(invocation);
  if (options.mode == Mode::weak || options.mode == Mode::weak_granularity) {
    ask_for_weak_scaling(request, options.study);
  }
  if (options.mode == Mode::granularity || options.mode == Mode::weak_granularity) {
    ask_for_granularity(request, options);
  }
  return request;
}

Status sweep(const Invocation& invocation, const Request& request) {
  const Plan plan = make_plan(request, invocation.hardware);
  require_same_plan(invocation, plan);
  if (invocation.dry_run) {
    return show_plan(invocation, plan);
  }
  Protocol protocol = usual_protocol(invocation.options);
  if (chooses_its_own_cases(invocation.options)) {
    protocol.skips = middle_thread_counts;
  }
  Recording recording(invocation.context(), plan);
  run_cases(plan, protocol, recording);
  return recording.finish();
}

Status sweep(const Invocation& invocation) { return sweep(invocation, sweep_request(invocation)); }

}  // namespace gpubench::app
