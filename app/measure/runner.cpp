#include "app/measure/runner.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "app/measure/case_measurer.hpp"
#include "app/measure/progress.hpp"
#include "scaling/statistics.hpp"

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

  void run() {
    const RunContext& context = recording_->context();
    const std::vector<Case> cases = unfinished_cases();
    CaseMeasurer measurer(*protocol_, *recording_);
    Progress progress(context, cases.size());
    for (std::span left(cases); !left.empty(); left = left.subspan(1)) {
      const Case& planned = left.front();
      if (const std::optional<SkipDecision> skip = skip_of(planned)) {
        recording_->skip(planned, skip->kind, skip->reason);
        continue;
      }
      progress.show(planned, left.size(), context.console->err().is_terminal ? ms_for(left) : 0);
      if (const auto measured = measurer.measure(planned); measured && measured->check.valid) {
        forecast_.learn(planned, scaling::median(measured->times()));
      }
    }
  }

 private:
  /// Also learns from the finished ones, so that a resumed run skips what the first would have.
  std::vector<Case> unfinished_cases() {
    if (!recording_->context().resumed) {
      return plan_->cases;
    }
    const scaling::Results results = recording_->stored_before();
    std::map<scaling::CaseKey, const scaling::CaseSamples*> stored;
    for (const scaling::CaseSamples& earlier : results.cases_of(plan_->dataset())) {
      stored[{earlier.task, earlier.variant, earlier.size}] = &earlier;
    }
    const std::set<scaling::CaseKey> finished = recording_->folder().finished_cases();
    std::vector<Case> cases;
    for (const Case& planned : plan_->cases) {
      const auto earlier = stored.find(planned.key());
      if (!finished.contains(planned.key())) {
        cases.push_back(planned);
      } else if (earlier != stored.end() && earlier->second->valid) {
        forecast_.learn(planned, scaling::median(earlier->second->times_ms));
      } else if (earlier != stored.end()) {
        recording_->fault(planned.label() + " gave a wrong result");
      }
    }
    std::ranges::stable_sort(
        cases, {}, [this](const Case& planned) { return recording_->stops_in(planned.key()); });
    return cases;
  }

  [[nodiscard]] std::optional<SkipDecision> skip_of(const Case& planned) const {
    return decide_skip(planned, *plan_, forecast_, protocol_->skips,
                       recording_->context().hardware->cpu);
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

void run_cases(const Plan& plan, const Protocol& protocol, Recording& recording) {
  Runner(plan, protocol, recording).run();
}

}  // namespace gpubench::app
