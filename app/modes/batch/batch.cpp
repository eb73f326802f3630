#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/cli/flags.hpp"
#include "app/modes/batch/waves.hpp"
#include "app/modes/dry_run.hpp"
#include "app/modes/modes.hpp"
#include "app/modes/resume.hpp"
#include "app/plan/memory_check.hpp"
#include "app/record/case_in_progress.hpp"
#include "app/record/recording.hpp"

namespace gpubench::app {
namespace {

using scaling::BatchJob;

/// With fewer jobs for each slot in a wave, the idle ends of the waves show in the rate.
constexpr std::size_t least_jobs_per_slot = 16;

scaling::CaseKey stored_key(const Batch& batch) {
  return {std::string(policy_name(batch.policy)), batch.variant().name(), batch.slots};
}

Status show_batches(const Invocation& invocation, const BatchPlan& whole) {
  const Status status = show_plan(invocation, whole.plan);
  const reporting::Table table(
      "Batches", whole.batches,
      {{"Batch", [](const Batch& batch) { return batch.label(); }},
       {"Jobs", [&](const Batch&) { return std::to_string(whole.order.size()); }},
       {"Devices", [](const Batch& batch) {
          return batch.devices.empty() ? "CPU" : fmt::to_string(fmt::join(batch.devices, " "));
        }}});
  Console& console = invocation.console();
  console.notes(whole.notes);
  console.print("\n" + reporting::table_text(table, console.out().style));
  return status;
}

void require_runnable_mix(const Invocation& invocation, const BatchPlan& whole) {
  std::uint64_t bytes = 0;
  for (const Case& kind : whole.batches.front().kinds) {
    bytes += kind.footprint().total();
  }
  if (const std::string shortage = host_shortage(bytes, invocation.hardware); !shortage.empty()) {
    throw UsageError("--batch holds the inputs of all its sizes at once, which " + shortage);
  }
}

class BatchRunner {
 public:
  BatchRunner(const Invocation& invocation, const BatchPlan& whole)
      : invocation_(&invocation), whole_(&whole), recording_(invocation.context(), whole.plan) {}

  Status run() {
    for (const std::string& note : whole_->notes) {
      recording_.note(note);
    }
    const std::set<scaling::CaseKey> finished = recording_.folder().finished_cases();
    for (const Case& planned : whole_->plan.cases) {
      if (!planned.can_run() && !finished.contains(planned.key())) {
        recording_.add(planned, NoResult{planned.skip_kind, planned.skip_reason});
      }
    }
    const std::vector<const Batch*> batches = unfinished_batches();
    for (std::size_t number = 1; number <= batches.size(); ++number) {
      const Batch& batch = *batches[number - 1];
      announce(fmt::format("Batch {} of {}: {}", number, batches.size(), batch.label()));
      if (const std::optional<NoResult> absence = try_batch(batch)) {
        recording_.add(batch.kinds.front(), *absence);
      }
    }
    const Status status = recording_.finish();
    if (status == Status::done && !any_completed_) {
      throw UsageError("no job was completed; the Status column of batch_raw_results.csv says why");
    }
    return status;
  }

 private:
  /// Also reviews the finished ones, so that a resumed run ends as a whole one would have.
  std::vector<const Batch*> unfinished_batches() {
    const scaling::Results saved = recording_.writer().stored_before();
    const std::optional<scaling::RunRecord>& resumed = invocation_->resumed;
    std::vector<const Batch*> unfinished;
    for (const Batch& batch : whole_->batches) {
      const scaling::CaseKey key = stored_key(batch);
      std::vector<BatchJob> rows;
      std::ranges::copy_if(saved.batch_jobs, std::back_inserter(rows),
                           [&](const BatchJob& job) { return reporting::batch_key(job) == key; });
      const bool skipped = resumed && resumed->options.contains(batch.key());
      review(batch, rows);
      if (rows.empty() && !skipped) {
        unfinished.push_back(&batch);
      }
    }
    std::ranges::stable_sort(unfinished, {}, [this](const Batch* batch) {
      return stops_in(recording_.folder().attempts(), stored_key(*batch));
    });
    return unfinished;
  }

  void announce(const std::string& line) const {
    Console& console = invocation_->console();
    if (console.err().is_terminal) {
      console.show_status(line);
    } else {
      console.print_aside(line + '\n');
    }
  }

  std::optional<NoResult> try_batch(const Batch& batch) {
    reporting::AttemptLog& log = recording_.folder().attempts();
    if (std::optional<NoResult> failure = reason_to_give_up(log, stored_key(batch))) {
      return failure;
    }
    const CaseInProgress in_progress(log, stored_key(batch));
    return attempt(batch.kinds.front(), [&] { measure(batch); });
  }

  void measure(const Batch& batch) {
    while (problems_.size() < batch.kinds.size()) {
      const Case& kind = batch.kinds[problems_.size()];
      problems_.push_back(kind.workload->make_problem(kind.size, kind.settings));
    }
    BatchResult result;
    try {
      recording_.start_devices(batch.devices);
      result = run_in_waves(batch, whole_->order, problems_, *invocation_);
    } catch (const gpu::Unavailable& reason) {
      recording_.writer().remember(batch.key(), "skipped");
      throw gpu::Unavailable(batch.label() + ": " + reason.what());
    }
    if (result.waves > 1 &&
        result.rows.size() / result.waves < least_jobs_per_slot * batch.all_slots()) {
      recording_.note(fmt::format(
          "{}: host memory held the results of only {} jobs at a time, which lowers its rate",
          batch.label(), result.rows.size() / result.waves));
    }
    review(batch, result.rows);
    recording_.add(std::move(result.rows));
  }

  /// Says what became of the jobs that were not completed.
  void review(const Batch& batch, const std::vector<BatchJob>& rows) {
    any_completed_ = any_completed_ || std::ranges::any_of(rows, &BatchJob::valid);
    const auto tell = [&](std::string_view status, std::string_view outcome, bool is_fault) {
      const auto has_status = [&](const BatchJob& job) {
        return !job.valid && job.status.starts_with(status);
      };
      const auto first = std::ranges::find_if(rows, has_status);
      if (first == rows.end()) {
        return;
      }
      const std::string cause = first->status.substr(status.size());
      const std::string text =
          fmt::format("{}: {} of {} jobs {}; the first is job {}, {} {}{}{}", batch.label(),
                      std::ranges::count_if(rows, has_status), rows.size(), outcome, first->job,
                      first->task, first->size, cause.empty() ? "" : ": ", cause);
      if (is_fault) {
        recording_.fault(text);
      } else {
        invocation_->console().note(text);
      }
    };
    tell(scaling::job_done, "gave a wrong result", true);
    tell(scaling::failed_prefix, "failed", true);
    tell(job_skipped_prefix, "were skipped, and its rate is that of the rest", false);
    tell(job_timed_out, "timed out", false);
  }

  const Invocation* invocation_;
  const BatchPlan* whole_;
  Recording recording_;
  Problems problems_;
  bool any_completed_ = false;
};

}  // namespace

Status run_batches(const Invocation& invocation) {
  const BatchPlan whole = plan_batches(invocation);
  require_same_plan(invocation, whole.plan);
  require_runnable_mix(invocation, whole);
  return invocation.dry_run ? show_batches(invocation, whole)
                            : BatchRunner(invocation, whole).run();
}

}  // namespace gpubench::app
