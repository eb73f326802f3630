#include "app/measure/case_measurer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <list>

#include "app/measure/throttle_watch.hpp"
#include "app/model/call_errors.hpp"
#include "app/model/values.hpp"
#include "scaling/verdict.hpp"

namespace gpubench::app {
namespace {

constexpr double target_error_limit_ms = 30'000;
constexpr std::size_t most_rounds_for_tie = 100;
/// Of what is left of the budget.
constexpr double share_for_tie = 0.25;

/// Fewer threads than all, which gpubench added to a person's variant.
bool is_unasked_thread_count(const Case& planned) {
  return planned.variant.family->all_cores_by_default && planned.variant.count_in_name &&
         planned.rivals != Rivals::none;
}

}  // namespace

struct CaseMeasurer::OpenCase {
  const Case* planned = nullptr;
  std::unique_ptr<Trial> trial;
  std::optional<ThrottleWatch> watch;
  std::optional<Sampler> sampler;
  int wanted_runs = 0;
  double wake_ms = 0;
  std::optional<double> starting_since_ms;  ///< Set until the variant's first call is over.
  std::optional<CaseOutcome> outcome;

  [[nodiscard]] std::size_t runs() const { return sampler->so_far().runs.size(); }
  [[nodiscard]] scaling::Statistics times() const {
    return scaling::summarise(sampler->so_far().times());
  }
  void end_start(Budget& budget, double now_ms) {
    budget.refund(now_ms - std::exchange(starting_since_ms, std::nullopt).value_or(now_ms));
  }
};

std::optional<NoResult> CaseMeasurer::reason_not_to_try(const Case& planned) const {
  if (is_unasked_thread_count(planned) && hung_.contains({planned.implementation, planned.size})) {
    return NoResult{scaling::SkipKind::TooSlow, "it passed --case-timeout on all cores"};
  }
  return reason_to_give_up(recording_->folder().attempts(), planned.key());
}

void CaseMeasurer::limit_calls(const Workload& workload) const {
  if (const double ms = budget_->ms_to_cutoff(); workload.end_calls_in && std::isfinite(ms)) {
    workload.end_calls_in(ms);
  }
}

/// Does nothing once the case has its outcome, and closes it when it gets one.
void CaseMeasurer::step(OpenCase& open, const std::function<void()>& work) {
  if (open.outcome) {
    return;
  }
  const Case& planned = *open.planned;
  if (std::exchange(logged_case_, &open) != &open) {
    in_progress_.emplace(recording_->folder().attempts(), planned.key());
  }
  if (!open.starting_since_ms) {
    limit_calls(*planned.workload);
  }
  if (std::optional<NoResult> absence = attempt(planned, work)) {
    if (absence->timed_out && is_unasked_thread_count(planned)) {
      absence->kind = scaling::SkipKind::TooSlow;
    } else if (absence->timed_out) {
      hung_.emplace(planned.implementation, planned.size);
    }
    open.outcome = std::move(*absence);
  }
  if (open.outcome) {
    open.end_start(*budget_, now());
    open.watch.reset();
    open.trial.reset();
  }
  if (planned.workload->end_calls_in) {
    planned.workload->end_calls_in(std::nullopt);
  }
}

void CaseMeasurer::warm_up(OpenCase& open) {
  const Case& planned = *open.planned;
  const Variant& variant = planned.variant;
  if (!open.starting_since_ms && budget_->ms_to_cutoff() <= 0) {
    throw BudgetOverrun();
  }
  open.trial = problems_.open(planned);
  open.watch.emplace(variant, *open.trial, *recording_->context().hardware);
  open.wake_ms = protocol_.wakes_gpus ? wake_.wake_ms(variant) : 0;
  const bool is_awake = wake_.is_awake(variant, now());
  Sampler& sampler =
      open.sampler.emplace(*open.trial, recording_->context().clock, open.wake_ms, [this, &open] {
        called_.emplace(open.planned->workload, open.planned->variant.name());
        open.end_start(*budget_, now());
        limit_calls(*open.planned->workload);
      });
  sampler.warm_up(protocol_.warm_ups);
  if (!is_awake) {
    sampler.wake();
  }
  open.wanted_runs = protocol_.runs_after(sampler.probe());
  wake_.ran(variant, now());
}

bool CaseMeasurer::run_round(Group& group, bool takes_turns) {
  const double start_ms = now();
  for (OpenCase* open : group) {
    step(*open, [&] {
      // A card also idles while the first run is validated.
      if (takes_turns || (open->wake_ms > 0 && open->runs() == 1)) {
        open->sampler->warm_up_again();
      }
      open->sampler->sample();
      wake_.ran(open->planned->variant, now());
      if (takes_turns) {
        open->trial->rest();
      }
    });
  }
  std::erase_if(group, [](const OpenCase* open) { return open->outcome.has_value(); });
  // A, B, B, A: steady drift then favours neither.
  std::ranges::reverse(group);
  // Fewer runs are better than a call that is ended, or no time to validate.
  return !group.empty() && budget_->ms_to_cutoff() > 2 * (now() - start_ms);
}

void CaseMeasurer::run_rounds(Group group, Ties ties) {
  const bool takes_turns = group.size() > 1;
  const auto run = [&](std::size_t rounds, double end_ms) {
    bool may_go_on = true;
    for (std::size_t round = 0; round < rounds && may_go_on; ++round) {
      may_go_on = run_round(group, takes_turns) && now() < end_ms;
    }
    return may_go_on;
  };
  bool may_go_on = run(std::ranges::max(group, {}, &OpenCase::wanted_runs)->wanted_runs, INFINITY);

  const double start_ms = now();
  const double tie_end_ms = start_ms + (share_for_tie * budget_->left_ms());
  while (may_go_on && ties == Ties::add_rounds && !protocol_.exact_runs && group.size() == 2 &&
         group[0]->runs() < most_rounds_for_tie && now() < tie_end_ms &&
         scaling::winner_of(group[0]->times(), group[1]->times()) == scaling::Winner::Tie) {
    may_go_on = run(2, INFINITY);  // In pairs, which keeps the order balanced.
  }
  const double end_ms = now() + std::min(target_error_limit_ms, budget_->left_ms());
  const auto is_imprecise = [this](const OpenCase* open) {
    return !protocol_.is_precise(open->sampler->so_far());
  };
  while (may_go_on && group[0]->runs() < most_runs && std::ranges::any_of(group, is_imprecise)) {
    // In growing steps, so that sorting the times does not come to outweigh the runs.
    const std::size_t runs = group[0]->runs();
    may_go_on = run(std::min<std::size_t>(1 + (runs / 8), most_runs - runs), end_ms);
  }
  extra_ms_ += now() - start_ms;
}

void CaseMeasurer::finish(OpenCase& open) {
  open.watch->stop();
  Measurement measurement = open.sampler->finish();
  wake_.learn(open.planned->variant, measurement.findings);
  measurement.clocks = open.watch->reports(measurement.findings);
  if (!protocol_.is_precise(measurement)) {
    measurement.findings.notes.push_back(
        fmt::format("{} missed --target-error in {} runs; is the machine busy?",
                    open.planned->label(), measurement.runs.size()));
  }
  open.outcome = std::move(measurement);
}

std::vector<CaseOutcome> CaseMeasurer::measure_in_turns(std::span<const Case> cases, Ties ties) {
  const gpu::ProfilerRange range(cases.back().label().c_str());
  std::list<OpenCase> all;
  Group group;
  for (const Case& planned : cases) {
    OpenCase& open = all.emplace_back();
    open.planned = &planned;
    open.outcome = reason_not_to_try(planned);
    if (!called_.contains({planned.workload, planned.variant.name()})) {
      open.starting_since_ms = now();
    }
    step(open, [&] {
      warm_up(open);
      if (cases.size() > 1) {
        open.trial->rest();
      }
      group.push_back(&open);
    });
  }
  if (!group.empty()) {
    run_rounds(group, ties);
  }
  std::vector<CaseOutcome> outcomes;
  for (OpenCase& open : all) {
    step(open, [&] { finish(open); });
    outcomes.push_back(std::move(*open.outcome));
  }
  logged_case_ = nullptr;
  in_progress_.reset();
  return outcomes;
}

CaseOutcome CaseMeasurer::measure(const Case& planned) {
  return std::move(measure_in_turns({&planned, 1}, Ties::accept).front());
}

}  // namespace gpubench::app
