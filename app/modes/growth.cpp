#include "app/modes/growth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/measure/case_measurer.hpp"
#include "app/plan/memory_check.hpp"
#include "app/workloads/external/workload.hpp"
#include "reporting/text/text.hpp"
#include "scaling/statistics.hpp"

namespace gpubench::app {
namespace {

/// Work that does not grow with its size must end somewhere too.
constexpr std::size_t largest_size = std::size_t{1} << 40;
constexpr double long_run_ms = 1000;
/// A steeper rise from one size to the next is a cache's edge or noise, and will not repeat.
constexpr double steepest_time_growth = 16;
constexpr double forecast_margin = 1.25;

struct Outcome {
  double ms = 0;
  bool on_gpu = false;
  bool valid = true;
};

/// A variant that has had a valid result, or nearly, at every size so far.
struct GrowingCase {
  Case planned;
  Outcome last;
  double time_growth = 1;  ///< From the size before `last`.
  std::optional<SkipDecision> left_behind;
};

/// What a resumed run has already: nothing for a case that was skipped or far from valid.
using Finished = std::map<scaling::CaseKey, std::optional<Outcome>>;

Finished finished_cases(scaling::Study study, Recording& recording) {
  Finished finished;
  if (!recording.context().resumed) {
    return finished;
  }
  for (const scaling::CaseKey& key : recording.folder().finished_cases()) {
    finished[key] = std::nullopt;
  }
  const scaling::Results stored = recording.stored_before();
  for (const scaling::CaseSamples& earlier : stored.of(study).cases) {
    const auto is_near_miss = [&](const scaling::CaseNote& note) {
      return note.near_miss && note.task == earlier.task && note.variant == earlier.variant &&
             note.size == earlier.size;
    };
    if (earlier.valid || std::ranges::any_of(recording.folder().run().case_notes, is_near_miss)) {
      finished[{earlier.task, earlier.variant, earlier.size}] =
          Outcome{scaling::median(earlier.times_ms),
                  earlier.device_type == scaling::DeviceType::Gpu, earlier.valid};
    }
    if (!earlier.valid) {
      recording.fault(
          fmt::format("{} {} {} gave a wrong result", earlier.task, earlier.size, earlier.variant));
    }
  }
  return finished;
}

std::optional<std::size_t> next_size(const Sizes& sizes, std::size_t size) {
  for (const std::size_t factor : {2, 4, 16}) {
    if (size <= largest_size / factor && sizes.allowed(size * factor) > size) {
      return sizes.allowed(size * factor);
    }
  }
  return std::nullopt;
}

/// One task.
class Growth {
 public:
  Growth(const Protocol& protocol, const MemoryBudget& budget, const Finished& finished,
         Recording& recording)
      : protocol_(&protocol),
        budget_(&budget),
        finished_(&finished),
        recording_(&recording),
        measurer_(protocol, recording) {}

  void run(const std::vector<Case>& cases, double deadline_ms) {
    for (const Case& planned : cases) {
      growing_.push_back({planned});
    }
    const Workload& workload = *cases.front().workload;
    bool had_cpu = false;
    for (std::size_t size = cases.front().size;;) {
      measure_all_at(size, deadline_ms);
      had_cpu = had_cpu || best_on(false) != nullptr;
      const std::optional<std::size_t> next = next_size(workload.sizes, size);
      std::string reason = next ? "" : "it allows no larger one";
      if (best_on(false) == nullptr && (had_cpu || best_on(true) == nullptr)) {
        reason = had_cpu ? "no CPU variant has a valid result there"
                         : "no variant has a valid result there";
      } else if (next) {
        leave_slow_variants_behind();
        reason = reason_to_stop(*next, deadline_ms);
      }
      if (!reason.empty()) {
        recording_->note(fmt::format("{}: the sizes end at {}: {}", workload.name(), size, reason));
        return;
      }
      size = *next;
    }
  }

 private:
  [[nodiscard]] double now() const { return recording_->context().clock(); }
  [[nodiscard]] const Hardware& hardware() const { return *recording_->context().hardware; }

  [[nodiscard]] const GrowingCase* best_on(bool gpu) const {
    const GrowingCase* best = nullptr;
    for (const GrowingCase& variant : growing_) {
      if (!variant.left_behind && variant.last.valid && variant.last.on_gpu == gpu &&
          (best == nullptr || variant.last.ms < best->last.ms)) {
        best = &variant;
      }
    }
    return best;
  }

  std::optional<Outcome> outcome_of(Case planned) {
    if (const auto stored = finished_->find(planned.key()); stored != finished_->end()) {
      return stored->second;
    }
    planned.skip_for_memory(device_shortage(planned, *budget_, hardware()));
    if (!planned.can_run()) {
      recording_->skip(planned, planned.skip_kind, planned.skip_reason);
      return std::nullopt;
    }
    const std::optional<Measurement> measured = measurer_.measure(planned);
    if (!measured || !(measured->check.valid || measured->findings.near_miss)) {
      return std::nullopt;
    }
    return Outcome{scaling::median(measured->times()),
                   measured->findings.on_gpu.value_or(is_on_gpu(planned.variant, hardware())),
                   measured->check.valid};
  }

  void measure_all_at(std::size_t size, double deadline_ms) {
    Console& console = *recording_->context().console;
    const double start_ms = now();
    std::vector<GrowingCase> still_growing;
    for (GrowingCase& variant : growing_) {
      variant.planned.size = size;
      if (const std::optional<SkipDecision>& skip = variant.left_behind) {
        if (!finished_->contains(variant.planned.key())) {
          recording_->skip(variant.planned, skip->kind, skip->reason);
        }
        still_growing.push_back(variant);
        continue;
      }
      console.show_status(fmt::format("{}; up to {:.0f} s left", variant.planned.label(),
                                      std::max(0.0, deadline_ms - now()) / 1000));
      if (const std::optional<Outcome> outcome = outcome_of(variant.planned)) {
        variant.time_growth = variant.last.ms > 0 ? outcome->ms / variant.last.ms : 1;
        variant.last = *outcome;
        still_growing.push_back(variant);
      }
    }
    growing_ = std::move(still_growing);
    size_costs_ms_.push_back(now() - start_ms);
  }

  void leave_slow_variants_behind() {
    const std::optional<FarBehind>& rule = protocol_->skips;
    for (GrowingCase& variant : growing_) {
      const GrowingCase* const best = best_on(variant.last.on_gpu);
      if (variant.left_behind || best == nullptr || variant.last.ms <= best->last.ms) {
        continue;
      }
      const double ms = variant.last.ms;
      if (ms >= long_run_ms ||
          (rule && ms >= std::max(rule->from_ms, rule->ratio * best->last.ms))) {
        variant.left_behind = {
            scaling::SkipKind::Behind,
            fmt::format("at size {} it took {:.3g} times as long as {}", variant.planned.size,
                        ms / best->last.ms, best->planned.variant.name())};
      }
    }
  }

  /// The runs alone are a lower bound. The last two sizes also show what preparing and validating
  /// cost, but the first size does not: it paid for starting libraries.
  [[nodiscard]] double predicted_cost_ms(std::size_t size) const {
    double runs_ms = 0;
    double weighted_growth = 0;
    double weights = 0;
    for (const GrowingCase& variant : growing_) {
      if (!variant.left_behind) {
        const double growth = std::max(variant.planned.at(size).work() / variant.planned.work(),
                                       std::min(variant.time_growth, steepest_time_growth));
        runs_ms += protocol_->case_ms(variant.last.ms * growth);
        weighted_growth += variant.last.ms * growth;
        weights += variant.last.ms;
      }
    }
    if (size_costs_ms_.size() < 2) {
      return runs_ms;
    }
    const double last_ms = size_costs_ms_.back();
    const double rise_ms = std::max(0.0, last_ms - size_costs_ms_[size_costs_ms_.size() - 2]);
    const double growth = weighted_growth / weights;
    return std::max(runs_ms, last_ms + std::min(rise_ms * growth, last_ms * (growth - 1)));
  }

  /// Empty if `size` should be measured.
  [[nodiscard]] std::string reason_to_stop(std::size_t size, double deadline_ms) const {
    const Case next = growing_.front().planned.at(size);
    const auto is_stored = [&](const GrowingCase& variant) {
      return finished_->contains(variant.planned.at(size).key());
    };
    if (std::ranges::any_of(growing_, is_stored)) {
      return "";
    }
    for (const GrowingCase* best : {best_on(false), best_on(true)}) {
      if (best != nullptr && best->last.ms >= long_run_ms) {
        return fmt::format("{} takes {:.3g} s a run", best->planned.variant.name(),
                           best->last.ms / 1000);
      }
    }
    const Footprint footprint = next.footprint();
    if (const std::string shortage = host_shortage(footprint.problem + footprint.trial, hardware());
        !shortage.empty()) {
      return fmt::format("{} {}", size, shortage);
    }
    if (now() + (forecast_margin * predicted_cost_ms(size)) > deadline_ms) {
      return fmt::format("{} would take longer than --budget leaves", size);
    }
    return "";
  }

  const Protocol* protocol_;
  const MemoryBudget* budget_;
  const Finished* finished_;
  Recording* recording_;
  CaseMeasurer measurer_;
  std::vector<GrowingCase> growing_;
  std::vector<double> size_costs_ms_;
};

}  // namespace

std::size_t first_size_of(const Workload& workload) {
  const std::vector<std::size_t>& usual = workload.sizes.standard;
  return usual.empty() ? external::first_size : std::ranges::min(usual);
}

Plan part_of(Plan plan, const std::vector<const Workload*>& doubling, bool among) {
  std::erase_if(plan.cases, [&](const Case& planned) {
    return (std::ranges::count(doubling, planned.workload) > 0) != among;
  });
  return plan;
}

double budget_deadline_ms(const Invocation& invocation) {
  const Options& options = invocation.options;
  const double usual_seconds = options.problems.preset == Preset::quick ? 10 : 60;
  return invocation.program.clock() + (1000 * options.study.budget_seconds.value_or(usual_seconds));
}

void grow_sizes(const Plan& plan, const Protocol& protocol, const MemoryBudget& budget,
                double deadline_ms, Recording& recording) {
  std::vector<const Workload*> tasks;
  for (const Case& planned : plan.cases) {
    if (std::ranges::count(tasks, planned.workload) == 0) {
      tasks.push_back(planned.workload);
    }
  }
  const Finished finished = finished_cases(plan.study, recording);
  const RunContext& context = recording.context();
  auto tasks_left = static_cast<double>(tasks.size());
  for (const Workload* task : tasks) {
    const double now_ms = context.clock();
    const double share_ms = (deadline_ms - now_ms) / tasks_left--;
    if (!context.console->err().is_terminal) {
      context.console->print_aside(
          reporting::printable(fmt::format("Measuring {} at doubling sizes, for up to {:.0f} s",
                                           task->name(), std::max(0.0, share_ms) / 1000)) +
          '\n');
    }
    Growth(protocol, budget, finished, recording).run(plan.cases_of(*task), now_ms + share_ms);
  }
}

}  // namespace gpubench::app
