#include "app/measure/runner.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "app/measure/case_measurer.hpp"
#include "app/measure/forecast.hpp"
#include "app/measure/progress.hpp"

namespace gpubench::app {
namespace {

/// For the progress bar alone, before a variant has run: 10^9 units of work a second for a textbook
/// loop, and a hundred times that for the rest.
double guess_ms(const Case& planned) {
  const Family& family = *planned.variant.family;
  const double ms =
      planned.work() / (family.effort == Effort::Textbook && !family.needs_device() ? 1e6 : 1e8);
  const double limit = planned.run_limit_seconds;
  return limit > 0 && ms > limit * 1000 ? 0 : ms;
}

/// How often the process may end within a size before its cases are measured one at a time, so
/// that a scheduler's time limit, or a case that never ends, cannot keep the others from being
/// stored.
constexpr int most_stops_in_turns = 1;

using Group = std::vector<Case>;

class Runner {
 public:
  Runner(const Plan& plan, const Protocol& protocol, const MemoryBudget& device_memory,
         const StoredCases& stored, Recording& recording)
      : plan_(&plan),
        protocol_(&protocol),
        recording_(&recording),
        unlimited_(recording.context().clock),
        measurer_(protocol, device_memory, stored, recording, unlimited_),
        groups_(unfinished_groups(stored)) {}

  void run() {
    Progress progress(recording_->context(), cases_in(groups_));
    for (std::span<const Group> left(groups_); !left.empty(); left = left.subspan(1)) {
      measure(left, progress);
    }
  }

 private:
  static std::size_t cases_in(std::span<const Group> groups) {
    return std::transform_reduce(groups.begin(), groups.end(), std::size_t{0}, std::plus{},
                                 [](const Group& group) { return group.size(); });
  }

  /// The first of the groups that are `left`.
  void measure(std::span<const Group> left, Progress& progress) {
    const RunContext& context = recording_->context();
    const Group& group = left.front();
    Group expected = group;
    std::erase_if(expected, [this](const Case& planned) { return skip_of(planned).has_value(); });
    const bool shows_time = context.console->err().is_terminal;
    const double own_ms = shows_time ? ms_for(left.first(1)) : 0;
    const double later_ms = shows_time ? ms_for(left.subspan(1)) : 0;
    measurer_.begin(std::move(expected), [&](const Case& planned, const CaseOutcome& outcome) {
      recording_->add(planned, outcome);
      learn(planned, result_of(planned, outcome, *context.hardware));
      context.after_case();
    });
    std::size_t cases_left = cases_in(left);
    for (const Case& planned : group) {
      if (const std::optional<NoResult> skip = skip_of(planned)) {
        recording_->add(planned, *skip);
      } else {
        progress.show(planned, cases_left, own_ms + later_ms);
        if (const std::optional<double> ms = measurer_.enter(planned)) {
          forecast_.learn(planned, *ms);
        }
      }
      --cases_left;
    }
    measurer_.run_rounds(Ties::accept, [&](double share_done) {
      progress.show_rounds(group.front(), cases_left, ((1 - share_done) * own_ms) + later_ms);
    });
  }

  void learn(const Case& planned, const CaseResult& result) {
    if (result.valid) {
      forecast_.learn(planned, result.median_ms());
    }
  }

  [[nodiscard]] int stops_among(const Group& group) const {
    return std::transform_reduce(group.begin(), group.end(), 0, std::plus{},
                                 [this](const Case& planned) {
                                   return stops_in(recording_->folder().attempts(), planned.key());
                                 });
  }

  /// The cases that take turns. Those in which an earlier process ended come last. It also learns
  /// from the finished cases, so that a resumed run skips what the first would have.
  std::vector<Group> unfinished_groups(const StoredCases& stored) {
    std::vector<Group> sizes;
    for (const Case& planned : plan_->cases) {
      if (plan_->searches(*planned.workload)) {
        continue;
      }
      if (const auto earlier = stored.find(planned.key()); earlier != stored.end()) {
        learn(planned, earlier->second);
      } else if (sizes.empty() || !sizes.back().front().same_problem(planned)) {
        sizes.push_back({planned});
      } else {
        sizes.back().push_back(planned);
      }
    }
    std::vector<Group> groups;
    for (const Group& size : sizes) {
      if (stops_among(size) <= most_stops_in_turns) {
        groups.push_back(size);
      } else {
        std::ranges::transform(size, std::back_inserter(groups),
                               [](const Case& one) { return Group{one}; });
      }
    }
    std::ranges::stable_sort(groups, {}, [this](const Group& group) { return stops_among(group); });
    return groups;
  }

  [[nodiscard]] std::optional<NoResult> skip_of(const Case& planned) const {
    return forecast_.reason_to_skip(planned, plan_->cases);
  }

  [[nodiscard]] double ms_for(std::span<const Group> groups) const {
    double total = 0;
    for (const Group& group : groups) {
      for (const Case& planned : group) {
        if (!skip_of(planned)) {
          total += protocol_->case_ms(forecast_.run_ms(planned).value_or(guess_ms(planned)));
        }
      }
    }
    return total;
  }

  const Plan* plan_;
  const Protocol* protocol_;
  Recording* recording_;
  Forecast forecast_;
  Budget unlimited_;
  CaseMeasurer measurer_;
  std::vector<Group> groups_;
};

}  // namespace

void run_cases(const Plan& plan, const Protocol& protocol, const MemoryBudget& device_memory,
               const StoredCases& stored, Recording& recording) {
  Runner(plan, protocol, device_memory, stored, recording).run();
}

}  // namespace gpubench::app
