#include "app/measure/case_measurer.hpp"

#include <algorithm>
#include <cmath>

#include "app/model/values.hpp"
#include "scaling/paired_times.hpp"

namespace gpubench::app {
namespace {

/// A case that gives up its memory needs a second run in each turn. Above this, that is too dear.
constexpr double longest_run_to_reload_ms = 1000;
/// Above this a case has too few runs for rounds to help, and too much to lose to an interrupt.
constexpr double longest_run_in_turns_ms = 30'000;
constexpr double target_error_limit_ms = 30'000;
constexpr std::size_t most_rounds_for_tie = 100;
/// Of what is left of the budget.
constexpr double share_for_tie = 0.25;
/// As multiples of the protocol's rounds.
constexpr int most_repeats_to_confirm = 3;
/// A slowdown whose interval is this far beyond the threshold needs no more rounds.
constexpr double beyond_doubt = 1.1;

std::size_t runs_of(const OpenCase* open) { return open->so_far().runs.size(); }

bool has_outcome(const OpenCase* open) { return open->outcome.has_value(); }

/// The baseline's version of `open`, or `open` itself if it is that version or has none.
OpenCase* old_version_of(OpenCase* open, const std::vector<OpenCase*>& group) {
  const auto found = std::ranges::find_if(group, [&](const OpenCase* other) {
    return other->planned.variant.is_old_version_of(open->planned.variant);
  });
  return found == group.end() ? open : *found;
}

/// Every second round goes backwards, so that steady drift cancels, and then the start moves on.
void arrange_for_round(std::vector<OpenCase*>& group, std::int64_t round) {
  std::rotate(group.begin(), group.begin() + ((round - 1) / 2 % std::ssize(group)), group.end());
  if (round % 2 == 0) {
    std::ranges::reverse(group);
  }
}

}  // namespace

void CaseMeasurer::begin(std::vector<Case> expected, Report report) {
  entered_.clear();
  open_cases_.begin(std::move(expected));
  report_ = std::move(report);
}

std::optional<double> CaseMeasurer::enter(const Case& planned) {
  OpenCase& open = open_cases_.open(planned);
  const double longest_ms =
      open_cases_.are_crowded() ? longest_run_to_reload_ms : longest_run_in_turns_ms;
  if (!open.outcome && protocol_->may_skip_turns && open.probe_ms > longest_ms) {
    measure({&open}, Ties::accept, nullptr);
  }
  if (open.outcome) {
    report_(planned, *open.outcome);
    return std::nullopt;
  }
  entered_.push_back(&open);
  // Until the clock has ticked, nothing is known.
  const double ms = open.sampler->fastest_ms();
  return open.so_far().check.valid && std::isfinite(ms) ? std::optional(ms) : std::nullopt;
}

bool CaseMeasurer::run_round(Group group, const std::function<bool(const OpenCase&)>& is_last) {
  std::erase_if(group, has_outcome);
  if (group.empty()) {
    return false;
  }
  const scaling::CaseKey key = group.front()->planned.key();
  const auto [last_round, is_new] = last_rounds_.try_emplace({key.task, key.size});
  if (is_new) {
    last_round->second = last_round_at(*stored_, key.task, key.size);
  }
  const std::int64_t round = ++last_round->second;
  // The closer two cases' times, the more their ratio matters, and the closer they run. The two
  // sides' fastest are neighbours, and a card has to wake only once.
  std::map<const OpenCase*, double> places;
  for (OpenCase* open : group) {
    const double ms = old_version_of(open, group)->probe_ms;
    places[open] = open_cases_.uses_gpu(*open) ? ms : -ms;
  }
  std::ranges::stable_sort(group, {}, [&](const OpenCase* open) { return places.at(open); });
  arrange_for_round(group, round);
  const double start_ms = now();
  for (OpenCase* open : group) {
    open_cases_.take_turn(*open, round, is_last(*open));
  }
  // Fewer runs are better than a call that is ended, or no time to validate.
  return budget_->ms_to_cutoff() > 2 * (now() - start_ms);
}

bool CaseMeasurer::add_rounds(const Group& group, std::size_t count, double end_ms) {
  for (std::size_t done = 0; done < count; ++done) {
    if (now() >= end_ms || !run_round(group, [](const OpenCase& /*any*/) { return false; })) {
      return false;
    }
  }
  return true;
}

CaseMeasurer::Group CaseMeasurer::leaders_of(const Group& group) const {
  Group leaders;
  for (const bool on_gpu : {false, true}) {
    Group side = group;
    std::erase_if(side, [&](const OpenCase* open) {
      return open->outcome || !open->so_far().check.valid || open_cases_.uses_gpu(*open) != on_gpu;
    });
    if (!side.empty()) {
      leaders.push_back(std::ranges::min(
          side, {}, [](const OpenCase* open) { return scaling::median(open->so_far().times()); }));
    }
  }
  return leaders;
}

/// The rounds double, since each look at the result is another chance to see a false winner.
bool CaseMeasurer::break_tie(const Group& group) {
  const double end_ms = now() + (share_for_tie * budget_->left_ms());
  const Group leaders = leaders_of(group);
  while (leaders.size() == 2 && std::ranges::none_of(leaders, has_outcome)) {
    const std::size_t runs = runs_of(leaders[0]);
    const scaling::Lead lead =
        scaling::lead_of(times_of(leaders[0]->so_far()), times_of(leaders[1]->so_far()));
    if (runs >= most_rounds_for_tie || lead.winner != scaling::Winner::Tie) {
      break;
    }
    if (!add_rounds(leaders, std::min(runs, most_rounds_for_tie - runs), end_ms)) {
      return false;
    }
  }
  return true;
}

void CaseMeasurer::confirm_slowdowns(const Group& group) {
  const double threshold = protocol_->slowdown_to_confirm.value();
  for (int repeat = 0; repeat < most_repeats_to_confirm; ++repeat) {
    Group suspects;
    for (OpenCase* open : group) {
      OpenCase* const old = old_version_of(open, group);
      if (old == open || old->outcome || open->outcome || !open->so_far().check.valid ||
          std::min(runs_of(open), runs_of(old)) <
              static_cast<std::size_t>(protocol_->default_runs)) {
        continue;
      }
      const scaling::PairedRatio change = scaling::paired_ratio(scaling::ratios_within_rounds(
          times_of(open->so_far()).rounds, times_of(old->so_far()).rounds));
      if (change.ratio > threshold && change.interval.low < beyond_doubt * threshold) {
        suspects.insert(suspects.end(), {open, old});
      }
    }
    add_rounds(suspects, protocol_->default_runs, INFINITY);
  }
}

void CaseMeasurer::reach_target_error(const Group& group) {
  const auto needs_runs = [this](const OpenCase* open) {
    return !open->outcome && !protocol_->is_precise(open->so_far());
  };
  const auto imprecise = static_cast<double>(std::ranges::count_if(group, needs_runs));
  const double end_ms = now() + std::min(imprecise * target_error_limit_ms, budget_->left_ms());
  while (std::ranges::any_of(group, needs_runs)) {
    // The leaders go on together, so that the verdict's medians cover the same time.
    const Group leaders = leaders_of(group);
    const bool leaders_go_on = std::ranges::any_of(leaders, needs_runs);
    Group going_on = group;
    std::erase_if(going_on, [&](const OpenCase* open) {
      return !needs_runs(open) && (!leaders_go_on || std::ranges::count(leaders, open) == 0);
    });
    // In growing steps, so that sorting the times does not come to outweigh the runs.
    const std::size_t runs = runs_of(std::ranges::max(going_on, {}, runs_of));
    if (runs >= most_runs ||
        !add_rounds(going_on, std::min<std::size_t>(1 + (runs / 8), most_runs - runs), end_ms)) {
      return;
    }
  }
}

void CaseMeasurer::measure(const Group& group, Ties ties,
                           const std::function<void(double)>& before_round) {
  const auto wanted_runs = [this](const OpenCase* open) {
    return protocol_->runs_after(open->probe_ms);
  };
  const int rounds = wanted_runs(std::ranges::max(group, {}, wanted_runs));
  bool has_time = true;
  for (int done = 0; done < rounds && has_time; ++done) {
    if (before_round) {
      before_round(static_cast<double>(done) / rounds);
    }
    Group wanting = group;
    std::erase_if(wanting, [&](const OpenCase* open) { return wanted_runs(open) <= done; });
    has_time =
        run_round(wanting, [&](const OpenCase& open) { return wanted_runs(&open) == done + 1; });
  }
  const double start_ms = now() - open_cases_.waking_ms();
  if (has_time && ties == Ties::add_rounds && !protocol_->exact_runs) {
    has_time = break_tie(group);
  }
  if (protocol_->slowdown_to_confirm && !protocol_->exact_runs) {
    confirm_slowdowns(group);
  }
  if (has_time) {
    reach_target_error(group);
  }
  extra_ms_ += now() - open_cases_.waking_ms() - start_ms;
  open_cases_.close(group);
}

void CaseMeasurer::run_rounds(Ties ties, const std::function<void(double)>& before_round) {
  if (entered_.empty()) {
    return;
  }
  measure(entered_, ties, before_round);
  // All or none, since a case that a resumed run adds would share no round with the others.
  const auto whole = context_->interrupts->defer();
  for (const OpenCase* open : entered_) {
    report_(open->planned, *open->outcome);
  }
}

}  // namespace gpubench::app
