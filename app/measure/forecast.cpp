#include "app/measure/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace gpubench::app {
namespace {

/// The scaling laws want every thread count, so a sweep gives up only those that cost much.
constexpr double costly_thread_count_ms = 250;

}  // namespace

double steepest_growth_of(const Workload& workload) {
  // Where the work is not counted the size stands in, and that may be a matrix's side.
  return workload.model.work ? 1 : 4;
}

void Forecast::learn(const Case& measured, double median_ms) {
  // One small size on a device is all fixed cost, and says nothing of the rate.
  const Trend::Growth growth{.after_one = measured.variant.family->needs_device() ? 0.0 : 1.0,
                             .steepest = steepest_growth_of(*measured.workload)};
  trends_.try_emplace({measured.workload, measured.variant.name()}, growth)
      .first->second.add(measured.work(), median_ms);
}

const Trend* Forecast::trend_of(const Case& planned) const {
  const auto found = trends_.find({planned.workload, planned.variant.name()});
  return found == trends_.end() ? nullptr : &found->second;
}

std::optional<double> Forecast::run_ms(const Case& planned) const {
  const Trend* const trend = trend_of(planned);
  return trend == nullptr ? std::nullopt : trend->at(planned.work());
}

double Forecast::least_run_ms(const Case& planned) const {
  const Trend* const trend = trend_of(planned);
  return trend == nullptr ? 0 : trend->at_least(planned.work()).value_or(0);
}

const Case* Forecast::rival_far_ahead(const Case& planned, std::span<const Case> others) const {
  const auto differs_only_in_threads = [&](const Case& other) {
    return other.same_problem(planned) && other.implementation == planned.implementation &&
           other.variant.forced_isa == planned.variant.forced_isa;
  };
  const Case* fastest = nullptr;
  double fastest_ms = std::numeric_limits<double>::infinity();
  for (const Case& other : others) {
    // A coarser variant is no rival, since the verdict at equal precision needs the finer one.
    const bool is_rival = planned.rivals == Rivals::side
                              ? other.same_problem(planned) && other.variant.family->precision <=
                                                                   planned.variant.family->precision
                              : differs_only_in_threads(other);
    if (const auto ms = is_rival && other.can_run() ? run_ms(other) : std::nullopt;
        ms && *ms < fastest_ms) {
      fastest = &other;
      fastest_ms = *ms;
    }
  }
  if (fastest == nullptr) {
    return nullptr;
  }
  const auto known_ms = [this](const Case& one) {
    const Trend* const trend = trend_of(one);
    return trend == nullptr || trend->is_outdated_at(one.work()) ? 0 : least_run_ms(one);
  };
  double ms = known_ms(planned);
  for (const Case& other : others) {
    // If 16 threads are far behind 192, then 4 are too.
    if (differs_only_in_threads(*fastest) && differs_only_in_threads(other) &&
        planned.variant.threads() < other.variant.threads() &&
        other.variant.threads() < fastest->variant.threads()) {
      ms = std::max(ms, known_ms(other));
    }
  }
  const bool is_worth_saving = planned.rivals == Rivals::side || ms >= costly_thread_count_ms;
  return is_worth_saving && is_far_behind(ms, fastest_ms) ? fastest : nullptr;
}

std::optional<NoResult> Forecast::reason_to_skip(const Case& planned,
                                                 std::span<const Case> others) const {
  if (!planned.can_run()) {
    return NoResult{planned.skip_kind, planned.skip_reason};
  }
  const double limit = planned.run_limit_seconds;
  if (const double ms = run_ms(planned).value_or(0); limit > 0 && ms > limit * 1000) {
    return NoResult{scaling::SkipKind::TooSlow,
                    fmt::format("smaller sizes predict {:.3g} s a run, over --max-run-time {}",
                                ms / 1000, limit)};
  }
  const Case* const rival =
      planned.rivals == Rivals::none ? nullptr : rival_far_ahead(planned, others);
  if (rival == nullptr) {
    return std::nullopt;
  }
  const bool has_threads = planned.variant.family->counted == Counted::threads;
  return NoResult{scaling::SkipKind::Behind,
                  fmt::format("it is predicted to be far behind {}{}", rival->variant.name(),
                              has_threads ? "; --threads measures it all the same" : "")};
}

}  // namespace gpubench::app
