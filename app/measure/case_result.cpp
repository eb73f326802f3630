#include "app/measure/case_result.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/record/case_rows.hpp"

namespace gpubench::app {
namespace {

StoredCases cases_stored_by(RunWriter& writer, scaling::Dataset dataset) {
  StoredCases cases;
  // A folder with skips and no rows cannot be loaded, but it knows which cases those are.
  for (const scaling::CaseKey& key : writer.folder().finished_cases()) {
    cases[key] = {.skip = scaling::SkipKind::Unavailable};
  }
  const scaling::Results stored = writer.stored_before();
  for (const scaling::Skip& skip : stored.skips) {
    cases[{skip.task, skip.variant, skip.size}] = {.skip = skip.kind, .skip_reason = skip.reason};
  }
  for (const scaling::CaseSamples& rows : stored.cases_of(dataset)) {
    cases[{rows.task, rows.variant, rows.size}] = {
        .times = scaling::SideTimes{scaling::summarise(rows.times_ms), rows.rounds},
        .valid = rows.valid,
        .on_gpu = rows.device_type == scaling::DeviceType::Gpu};
  }
  for (const scaling::CaseNote& note : writer.folder().run().case_notes) {
    if (const auto found = cases.find({note.task, note.variant, note.size}); found != cases.end()) {
      found->second.near_miss = note.near_miss.has_value();
    }
  }
  return cases;
}

}  // namespace

scaling::SideTimes times_of(const Measurement& measurement) {
  scaling::SideTimes times{scaling::summarise(measurement.times())};
  for (const TimedRun& run : measurement.runs) {
    times.rounds.push_back({.round = run.round, .ms = run.ms});
  }
  return times;
}

CaseResult result_of(const Case& planned, const CaseOutcome& outcome, const Hardware& hardware) {
  if (const auto* absence = std::get_if<NoResult>(&outcome)) {
    return {.skip = absence->kind, .skip_reason = absence->reason};
  }
  const auto& measured = std::get<Measurement>(outcome);
  return {.times = times_of(measured),
          .valid = measured.check.valid,
          .near_miss = measured.findings.near_miss.has_value(),
          .on_gpu = ran_on_gpu(planned, measured.findings, hardware)};
}

std::int64_t last_round_at(const StoredCases& stored, const std::string& task, std::int64_t size) {
  std::int64_t last = 0;
  for (const auto& [key, result] : stored) {
    if (key.size == size && key.task == task && result.times) {
      for (const scaling::RoundTime& time : result.times->rounds) {
        last = std::max(last, time.round);
      }
    }
  }
  return last;
}

StoredCases review_stored_cases(Recording& recording, scaling::Dataset dataset) {
  StoredCases cases = cases_stored_by(recording.writer(), dataset);
  for (const auto& [key, result] : cases) {
    if (result.times && !result.valid) {
      recording.fault(fmt::format("{} {} {} gave a wrong result", key.task, key.size, key.variant));
    }
  }
  if (RunWriter* const old = recording.old_version_writer()) {
    for (const auto& [key, result] : cases_stored_by(*old, dataset)) {
      cases[{key.task, key.variant + std::string(old_version_mark), key.size}] = result;
    }
  }
  return cases;
}

}  // namespace gpubench::app
