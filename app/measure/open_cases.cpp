#include "app/measure/open_cases.hpp"

#include <fmt/format.h>

#include <cmath>

#include "app/model/call_errors.hpp"
#include "app/plan/memory_check.hpp"
#include "scaling/statistics.hpp"

namespace gpubench::app {
namespace {

using Pause = OpenCase::Pause;

/// Fewer threads than all, which gpubench added to a person's variant.
bool is_unasked_thread_count(const Case& planned) {
  return planned.variant.has_fewer_threads() && planned.rivals != Rivals::none;
}

void close_trial(OpenCase& open) {
  open.sampler.reset();
  open.watch.reset();
  open.trial.reset();
}

void give_way(OpenCase& open, Pause pause) {
  if (!open.trial) {
    return;
  }
  open.pause = std::max(open.pause, pause);
  std::optional<NoResult> absence = attempt(open.planned, [&] {
    open.watch->pause();
    open.trial->rest();
    if (pause == Pause::unloaded) {
      open.trial->unload();
    }
  });
  if (absence) {
    open.outcome = std::move(*absence);
    close_trial(open);
  }
}

}  // namespace

OpenCases::OpenCases(const Protocol& protocol, const MemoryBudget& device_memory,
                     Recording& recording, Budget& budget)
    : protocol_(protocol),
      device_memory_(&device_memory),
      recording_(&recording),
      budget_(&budget),
      problems_(recording),
      wake_(hardware()),
      eviction_(hardware()) {}

void OpenCases::begin(std::vector<Case> expected) {
  cases_.clear();
  expected_ = std::move(expected);
  are_crowded_ = protocol_.reloads_each_turn;
}

std::optional<NoResult> OpenCases::reason_not_to_try(const Case& planned) const {
  if (is_unasked_thread_count(planned) && hung_.contains({planned.implementation, planned.size})) {
    return NoResult{scaling::SkipKind::TooSlow, "it passed --case-timeout on all cores"};
  }
  return reason_to_give_up(recording_->folder().attempts(), planned.key());
}

void OpenCases::limit_calls(const Workload& workload) const {
  if (const double ms = budget_->ms_to_cutoff(); workload.end_calls_in && std::isfinite(ms)) {
    workload.end_calls_in(ms);
  }
}

void OpenCases::end_start(OpenCase& open) {
  budget_->refund(now() - std::exchange(open.starting_since_ms, std::nullopt).value_or(now()));
}

void OpenCases::pause_active() {
  if (active_ != nullptr) {
    give_way(*std::exchange(active_, nullptr), are_crowded_ ? Pause::unloaded : Pause::rested);
  }
  in_progress_.reset();
}

/// What a case needs is known only roughly, and for a person's own code not at all.
std::optional<NoResult> OpenCases::attempt_with_room(OpenCase& open,
                                                     const std::function<void()>& work) {
  std::optional<NoResult> absence = attempt(open.planned, work);
  const auto holds_memory = [&open](const OpenCase& other) {
    return &other != &open && other.trial && other.pause != Pause::unloaded;
  };
  if (!absence || !absence->may_lack_room || std::ranges::none_of(cases_, holds_memory)) {
    return absence;
  }
  for (OpenCase& other : cases_) {
    give_way(other, Pause::unloaded);
  }
  if (open.outcome) {
    return absence;
  }
  absence = attempt(open.planned, work);
  are_crowded_ = are_crowded_ || !absence;
  return absence;
}

void OpenCases::step(OpenCase& open, const std::function<void()>& work) {
  if (open.outcome) {
    return;
  }
  const Case& planned = open.planned;
  if (active_ != &open) {
    pause_active();
    active_ = &open;
    in_progress_.emplace(recording_->folder().attempts(), planned.key());
  }
  if (!open.starting_since_ms) {
    limit_calls(*planned.workload);
  }
  if (std::optional<NoResult> absence = attempt_with_room(open, work)) {
    if (absence->timed_out && is_unasked_thread_count(planned)) {
      absence->kind = scaling::SkipKind::TooSlow;
    } else if (absence->timed_out) {
      hung_.emplace(planned.implementation, planned.size);
    }
    open.outcome = std::move(*absence);
  }
  if (planned.workload->end_calls_in) {
    planned.workload->end_calls_in(std::nullopt);
  }
  if (open.outcome) {
    end_start(open);
    close_trial(open);
    pause_active();
  }
}

void OpenCases::warm_up(OpenCase& open) {
  const Case& planned = open.planned;
  const Variant& variant = planned.variant;
  const gpu::ProfilerRange range(planned.label().c_str());
  if (!open.starting_since_ms && budget_->ms_to_cutoff() <= 0) {
    throw BudgetOverrun();
  }
  close_trial(open);  // In case this is a second try.
  open.trial = problems_.open(planned);
  open.watch.emplace(variant, *open.trial, hardware());
  // Only now, since the size of a person's own data is known once it is made.
  are_crowded_ =
      are_crowded_ || !fit_together(std::exchange(expected_, {}), *device_memory_, hardware());
  const bool is_awake = wake_.is_awake(variant, now());
  Sampler::Conditions conditions{.clock = recording_->context().clock,
                                 .shortest_run_ms = protocol_.shortest_run_ms,
                                 .wake_ms = wake_.wake_ms(variant),
                                 .after_cold_run =
                                     [this, &open] {
                                       called_.emplace(open.planned.workload,
                                                       open.planned.variant.name());
                                       end_start(open);
                                       limit_calls(*open.planned.workload);
                                     },
                                 .waking_ms = &waking_ms_};
  if (variant.cold_cache) {
    conditions.evict = [this, &open] { eviction_.evict(*open.trial, open.planned.variant); };
  }
  Sampler& sampler = open.sampler.emplace(*open.trial, std::move(conditions));
  open.control_ms.assign(1, hardware().time_control_kernel());
  sampler.warm_up(protocol_.warm_ups);
  if (protocol_.wakes_gpus && !is_awake) {
    sampler.wake();
  }
  open.probe_ms = sampler.probe();
  wake_.ran(variant, now());
  sampler.validate();
  // A card also idles while a result is validated.
  open.pause = protocol_.wakes_gpus && wake_.wake_ms(variant) > 0 ? Pause::rested : Pause::none;
}

OpenCase& OpenCases::open(const Case& planned) {
  pause_active();
  OpenCase& open = cases_.emplace_back();
  open.planned = planned;
  open.outcome = reason_not_to_try(planned);
  if (!called_.contains({planned.workload, planned.variant.name()})) {
    open.starting_since_ms = now();
  }
  step(open, [&] { warm_up(open); });
  return open;
}

void OpenCases::take_turn(OpenCase& open, std::int64_t round, bool is_last) {
  step(open, [&] {
    const gpu::ProfilerRange range(open.planned.label().c_str());
    open.watch->resume();
    const Pause pause = std::exchange(open.pause, Pause::none);
    if (pause != Pause::none) {
      open.control_ms.push_back(hardware().time_control_kernel());
    }
    if (pause == Pause::unloaded) {
      open.sampler->warm_up(1);  // This makes the pools and plans that an application would keep.
    }
    if (pause != Pause::none && protocol_.warm_ups > 0) {
      open.sampler->warm_up_again();
    }
    open.sampler->sample(round);
    wake_.ran(open.planned.variant, now());
    // A crowded case loses its output after its turn. Others are validated at the end, which keeps
    // the cases' runs close together.
    open.is_last_run_validated = is_last && are_crowded_;
    if (open.is_last_run_validated) {
      open.sampler->validate();
    }
  });
}

void OpenCases::finish(OpenCase& open, double control_ms) {
  open.watch->stop();
  if (!open.is_last_run_validated) {
    if (open.pause == Pause::unloaded) {
      open.sampler->warm_up(1);
    }
    open.sampler->validate();
  }
  Measurement measurement = open.so_far();
  open.control_ms.push_back(control_ms);
  measurement.control_ms = scaling::median(open.control_ms);
  measurement.findings = open.trial->findings();
  measurement.clocks = open.watch->reports(measurement.findings);
  wake_.learn(open.planned.variant, measurement.findings);
  if (!protocol_.is_precise(measurement)) {
    measurement.findings.notes.push_back(
        fmt::format("{} missed --target-error in {} runs; is the machine busy?",
                    open.planned.label(), measurement.runs.size()));
  }
  open.outcome = std::move(measurement);
}

void OpenCases::close(const std::vector<OpenCase*>& cases) {
  const double control_ms = hardware().time_control_kernel();
  // The active one first, which then need not be paused.
  if (std::ranges::count(cases, active_) > 0) {
    step(*active_, [&, open = active_] { finish(*open, control_ms); });
  }
  for (OpenCase* open : cases) {
    step(*open, [&] { finish(*open, control_ms); });
  }
}

}  // namespace gpubench::app
