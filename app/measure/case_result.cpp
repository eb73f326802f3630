#include "app/measure/case_result.hpp"

#include <fmt/format.h>

namespace gpubench::app {

CaseResult result_of(const Case& planned, const CaseOutcome& outcome, const Hardware& hardware) {
  if (const auto* absence = std::get_if<NoResult>(&outcome)) {
    return {.skip = absence->kind, .skip_reason = absence->reason};
  }
  const auto& measured = std::get<Measurement>(outcome);
  return {.time = scaling::summarise(measured.times()),
          .valid = measured.check.valid,
          .near_miss = measured.findings.near_miss.has_value(),
          .on_gpu = measured.findings.on_gpu.value_or(is_on_gpu(planned.variant, hardware))};
}

StoredCases review_stored_cases(Recording& recording, scaling::Dataset dataset) {
  StoredCases cases;
  // A folder with skips and no rows cannot be loaded, but it knows which cases those are.
  for (const scaling::CaseKey& key : recording.folder().finished_cases()) {
    cases[key] = {.skip = scaling::SkipKind::Unavailable};
  }
  const scaling::Results stored = recording.writer().stored_before();
  for (const scaling::Skip& skip : stored.skips) {
    cases[{skip.task, skip.variant, skip.size}] = {.skip = skip.kind, .skip_reason = skip.reason};
  }
  for (const scaling::CaseSamples& rows : stored.cases_of(dataset)) {
    cases[{rows.task, rows.variant, rows.size}] = {
        .time = scaling::summarise(rows.times_ms),
        .valid = rows.valid,
        .on_gpu = rows.device_type == scaling::DeviceType::Gpu};
    if (!rows.valid) {
      recording.fault(
          fmt::format("{} {} {} gave a wrong result", rows.task, rows.size, rows.variant));
    }
  }
  for (const scaling::CaseNote& note : recording.folder().run().case_notes) {
    if (const auto found = cases.find({note.task, note.variant, note.size}); found != cases.end()) {
      found->second.near_miss = note.near_miss.has_value();
    }
  }
  return cases;
}

}  // namespace gpubench::app
