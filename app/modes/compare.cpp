// --compare, and --baseline, which measures both sides first.

#include "app/modes/modes.hpp"
#include "app/modes/sweep.hpp"
#include "app/record/next_step.hpp"
#include "reporting/content/content.hpp"
#include "reporting/store/load.hpp"

namespace gpubench::app {
namespace {

Status judge_change(Console& console, const SavedOptions& saved, const scaling::Results& before,
                    const scaling::Results& after) {
  const scaling::Comparison comparison = scaling::compare(before, after, saved.threshold_percent);
  const reporting::Document document = reporting::document_of(comparison, before, after);
  if (comparison.refusal) {
    console.notes(document.caveat_texts());
    throw UsageError(*comparison.refusal);
  }
  if (saved.export_format) {
    console.exported(saved.export_path,
                     reporting::export_comparison(*saved.export_format, saved.export_path,
                                                  comparison, document));
  }
  if (saved.export_path != "-") {
    console.print(reporting::terminal_text(document, console.out().style));
  }
  if (const std::optional<NextStep> next = step_to_decide(comparison, after, console.launcher())) {
    console.suggest(next->purpose, next->command);
  }
  if (saved.strict && !comparison.failed() && comparison.possible_regressions() > 0) {
    console.error("--strict fails a comparison that cannot rule out a slowdown");
    return Status::fault;
  }
  return comparison.failed() ? Status::fault : Status::done;
}

/// A version that is far behind the other is just what is looked for, so it is never skipped for
/// that.
void compete_only_in_threads(Plan& plan, const Hardware& /*hardware*/) {
  for (Case& planned : plan.cases) {
    if (planned.rivals == Rivals::side) {
      planned.rivals = planned.variant.has_fewer_threads() ? Rivals::thread_counts : Rivals::none;
    }
  }
}

void require_both_versions(Plan& plan, const Hardware& /*hardware*/) {
  if (plan.of_version(true).cases.empty() || plan.of_version(false).cases.empty()) {
    throw UsageError("--variants: only one of the two versions has any of them");
  }
}

}  // namespace

Status compare_saved(const Program& program, const Options& options) {
  const scaling::Results before = reporting::load_even_if_empty(options.saved.inputs.front());
  return judge_change(*program.console, options.saved, before,
                      reporting::load_even_if_empty(options.saved.inputs.back()));
}

Status judge_versions(Console& console, const SavedOptions& saved, const Destination& destination) {
  const scaling::Results before = reporting::load_even_if_empty(destination.old_version_folder());
  const scaling::Results after = reporting::load_even_if_empty(destination.folder);
  if (before.studies.empty() && after.studies.empty()) {
    console.error("nothing to compare: neither version has a result");
    return Status::fault;
  }
  return judge_change(console, saved, before, after);
}

Status compare_with_baseline(const Invocation& invocation) {
  Request request = sweep_request(invocation);
  request.filters = {require_both_versions, compete_only_in_threads};
  const Workload& workload = *request.tasks.front().workload;
  request.resume_conditions["the baseline's code"] = workload.old_fingerprint;
  const Status measured = sweep(invocation, request);
  if (invocation.dry_run) {
    return measured;
  }
  const Status judged =
      judge_versions(invocation.console(), invocation.options.saved, invocation.destination);
  return measured == Status::done ? judged : measured;
}

}  // namespace gpubench::app
