#include "app/measure/runner.hpp"

#include <algorithm>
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

class Runner {
 public:
  Runner(const Plan& plan, const Protocol& protocol, Recording& recording)
      : plan_(&plan), protocol_(&protocol), recording_(&recording) {}

  void run(const StoredCases& stored) {
    const RunContext& context = recording_->context();
    const std::vector<Case> cases = unfinished_cases(stored);
    Budget unlimited(context.clock);
    CaseMeasurer measurer(*protocol_, *recording_, unlimited);
    Progress progress(context, cases.size());
    for (std::span left(cases); !left.empty(); left = left.subspan(1)) {
      const Case& planned = left.front();
      if (const std::optional<NoResult> skip = skip_of(planned)) {
        recording_->add(planned, *skip);
        continue;
      }
      progress.show(planned, left.size(), context.console->err().is_terminal ? ms_for(left) : 0);
      const CaseOutcome outcome = measurer.measure(planned);
      recording_->add(planned, outcome);
      learn(planned, result_of(planned, outcome, *context.hardware));
      context.after_case();
    }
  }

 private:
  void learn(const Case& planned, const CaseResult& result) {
    if (result.valid) {
      forecast_.learn(planned, result.time->median);
    }
  }

  /// Also learns from the finished ones, so that a resumed run skips what the first would have.
  std::vector<Case> unfinished_cases(const StoredCases& stored) {
    std::vector<Case> cases;
    for (const Case& planned : plan_->cases) {
      if (plan_->searches(*planned.workload)) {
        continue;
      }
      if (const auto earlier = stored.find(planned.key()); earlier != stored.end()) {
        learn(planned, earlier->second);
      } else {
        cases.push_back(planned);
      }
    }
    std::ranges::stable_sort(cases, {}, [this](const Case& planned) {
      return stops_in(recording_->folder().attempts(), planned.key());
    });
    return cases;
  }

  [[nodiscard]] std::optional<NoResult> skip_of(const Case& planned) const {
    return forecast_.reason_to_skip(planned, plan_->cases);
  }

  [[nodiscard]] double ms_for(std::span<const Case> cases) const {
    double total = 0;
    for (const Case& planned : cases) {
      if (!skip_of(planned)) {
        total += protocol_->case_ms(forecast_.run_ms(planned).value_or(guess_ms(planned)));
      }
    }
    return total;
  }

  const Plan* plan_;
  const Protocol* protocol_;
  Recording* recording_;
  Forecast forecast_;
};

}  // namespace

void run_cases(const Plan& plan, const Protocol& protocol, const StoredCases& stored,
               Recording& recording) {
  Runner(plan, protocol, recording).run(stored);
}

}  // namespace gpubench::app
