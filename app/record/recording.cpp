#include "app/record/recording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/record/case_in_progress.hpp"
#include "app/record/case_rows.hpp"
#include "app/record/conclusion.hpp"
#include "app/record/describe_run.hpp"
#include "app/record/private_paths.hpp"
#include "cpu/host/process_limits.hpp"
#include "reporting/store/file_error.hpp"

namespace gpubench::app {
namespace {

/// A line for each reason that holds a variant back at every size.
std::vector<std::string> absences_in(const Plan& plan) {
  std::set<std::string> present;
  for (const Case& planned : plan.cases) {
    if (planned.can_run()) {
      present.insert(planned.variant.name());
    }
  }
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const Case& planned : plan.cases) {
    if (present.insert(planned.variant.name()).second) {
      by_reason[planned.skip_reason].push_back(planned.variant.name());
    }
  }
  std::vector<std::string> lines;
  lines.reserve(by_reason.size());
  for (const auto& [reason, variants] : by_reason) {
    lines.push_back(fmt::format("skipping {}: {}", fmt::join(variants, ", "), reason));
  }
  return lines;
}

}  // namespace

Recording::Recording(RunContext context, const Plan& plan)
    : context_(std::move(context)), dataset_(plan.dataset()), folder_(context_.destination.folder) {
  using reporting::Start;
  const Start fresh = context_.destination.append ? Start::Append : Start::Replace;
  const Start start = context_.resumed ? Start::Resume : fresh;
  const scaling::RunRecord record = describe_run(context_, plan);
  std::set<std::string> checked;
  for (const Case& planned : plan.cases) {
    if (start != Start::Replace && planned.can_run() &&
        planned.variant.family->counted != Counted::ranks &&
        !planned.variant.family->finds_own_gpu && checked.insert(planned.variant.name()).second) {
      folder_.require_device(dataset_, record.machine.name, planned.variant.name(),
                             device_name(planned.variant, *context_.hardware));
    }
  }
  const auto whole = context_.interrupts->defer();
  context_.console->notes(folder_.begin_run(record, start));
  context_.console->notes(plan.notes);
  for (const std::string& absence : absences_in(plan)) {
    context_.console->note(absence);
    context_.on_event({RunEvent::Kind::variant_unavailable, absence});
  }
  context_.interrupts->set_last_action([this] { summarise_interrupted(); });
}

Recording::~Recording() { context_.interrupts->set_last_action(nullptr); }

void Recording::amend(const std::function<void(scaling::RunRecord&)>& change) {
  const scaling::RunRecord stored = folder_.run();
  scaling::RunRecord record = stored;
  change(record);
  for (const std::string& text : gpu::take_notes()) {
    context_.console->note(text);
    record.notes.push_back(with_short_paths(text));
  }
  if (record != stored) {
    folder_.update_run(std::move(record));
  }
}

void Recording::start_devices(const std::vector<int>& devices) {
  for (const int index : devices) {
    const double ms = context_.hardware->start_device(index);
    amend([&](scaling::RunRecord& record) {
      for (scaling::DeviceRecord& device : record.machine.devices) {
        if (device.index == index) {
          device.context_ms = ms;
        }
      }
    });
  }
}

void Recording::add(const Case& measured, const Measurement& measurement,
                    const std::vector<gpu::ClockReport>& clocks) {
  const auto whole = context_.interrupts->defer();
  folder_.append_case(samples_of(measured, measurement, *context_.hardware));
  only_skips_ = false;
  amend([&](scaling::RunRecord& record) {
    record.case_notes.push_back(note_on(measured, measurement, clocks));
  });
  for (const std::string& text : measurement.findings.notes) {
    note(text);
  }
  if (const Check& check = measurement.check; !check.valid) {
    fault(fmt::format(
        "{} gave a wrong result{}{}{}", measured.label(),
        check.culprit.empty() ? "" : " on " + check.culprit,
        std::isnan(check.max_error) ? "" : fmt::format(" (error {:.3g})", check.max_error),
        check.explanation.empty() ? "" : ": " + check.explanation));
  }
}

void Recording::add(std::vector<scaling::BatchJob> batch) {
  folder_.append_batch(std::move(batch));
  only_skips_ = false;
}

void Recording::skip(const Case& skipped, scaling::SkipKind kind, const std::string& reason) {
  folder_.append_skip(skip_of(skipped, kind, with_short_paths(reason), *context_.hardware));
  ++skipped_;
  last_skip_reason_ = reason;
}

void Recording::fail(const Case& failed, const std::string& cause) {
  skip(failed, scaling::SkipKind::Failed, std::string(scaling::failed_prefix) + cause);
  fault(fmt::format("{} failed: {}", failed.label(), cause));
}

void Recording::note(const std::string& text) {
  context_.console->note(text);
  amend([&](scaling::RunRecord& record) {
    if (const std::string stored = with_short_paths(text);
        std::ranges::count(record.notes, stored) == 0) {
      record.notes.push_back(stored);
    }
  });
}

void Recording::fault(const std::string& text) {
  context_.console->error(text);
  context_.on_event({RunEvent::Kind::fault, text});
  faulty_ = true;
}

bool Recording::attempt(const Case& planned, const std::function<void()>& step) {
  const auto skip_aloud = [&](scaling::SkipKind kind, const char* reason) {
    const std::string text = fmt::format("skipping {}: {}", planned.variant.name(), reason);
    context_.on_event({RunEvent::Kind::variant_unavailable, text});
    if (announced_reasons_.insert(reason).second) {
      context_.console->note(text);
    }
    skip(planned, kind, reason);
  };
  try {
    step();
    return true;
  } catch (const reporting::FileError&) {
    throw;
  } catch (const gpu::Unavailable& reason) {
    skip_aloud(scaling::SkipKind::Unavailable, reason.what());
  } catch (const host::ThreadLimitReached& reason) {
    skip_aloud(scaling::SkipKind::ThreadLimit, reason.what());
  } catch (const host::LimitReached& reason) {
    skip_aloud(scaling::SkipKind::Memory, reason.what());
  } catch (const std::bad_alloc&) {
    const Footprint needed = planned.footprint();
    skip(planned, scaling::SkipKind::Memory,
         fmt::format("needs {} bytes of host memory, and the system refused them{}",
                     needed.problem + needed.trial, host::under_address_space_limit()));
  } catch (const std::exception& error) {
    fail(planned, error.what());
  }
  return false;
}

bool Recording::attempt_whole(const scaling::CaseKey& key, const Case& planned,
                              const std::function<void()>& step) {
  if (const std::optional<std::string> reason = reason_to_give_up(folder_.attempts(), key)) {
    fail(planned, *reason);
    return false;
  }
  const CaseInProgress in_progress(folder_.attempts(), key);
  return attempt(planned, step);
}

int Recording::stops_in(const scaling::CaseKey& key) const {
  const reporting::AttemptLog& log = folder_.attempts();
  using enum reporting::Stop;
  return log.count(key, Interrupted) + log.count(key, Killed) + log.count(key, Crashed);
}

void Recording::remember(const std::string& key, const std::string& value) {
  amend([&](scaling::RunRecord& record) { record.options[key] = value; });
}

scaling::Results Recording::stored_before() const {
  if (!context_.resumed || !reporting::has_results(folder_.path())) {
    return {};
  }
  scaling::Results stored = reporting::load(folder_.path());
  const auto is_foreign = [&](const auto& row) { return row.run_id != context_.resumed->id; };
  for (auto& entry : stored.studies) {
    std::erase_if(entry.second.cases, is_foreign);
  }
  std::erase_if(stored.batch_jobs, is_foreign);
  return stored;
}

void Recording::summarise() const {
  if (reporting::has_results(folder_.path())) {
    conclude(*context_.console, context_.destination, dataset_.study);
  }
}

void Recording::summarise_interrupted() const {
  // Never released: nothing may be written between this summary and the exit.
  folder_.freeze().release();
  try {
    summarise();
  } catch (const std::exception& error) {
    context_.console->error(error.what());
  }
  folder_.attempts().mark(reporting::Stop::Interrupted);
  const bool resumable = scaling::can_resume(dataset_);
  context_.console->error(fmt::format("interrupted; the finished cases are saved in {}{}",
                                      folder_.path().string(),
                                      resumable ? ", and --resume measures the rest" : ""));
}

Status Recording::finish() {
  const auto whole = context_.interrupts->defer();
  mark_finished();
  summarise();
  return status();
}

Status Recording::close() {
  const auto whole = context_.interrupts->defer();
  mark_finished();
  return status();
}

void Recording::mark_finished() {
  context_.interrupts->set_last_action(nullptr);
  amend([](scaling::RunRecord& record) { record.finished = true; });
  if (skipped_ > 0) {
    context_.console->note(fmt::format("{} {} no result; {} says why", skipped_,
                                       skipped_ == 1 ? "case has" : "cases have",
                                       (folder_.path() / "skipped.csv").string()));
  }
}

Status Recording::status() const {
  if (faulty_) {
    return Status::fault;
  }
  if (only_skips_ && skipped_ > 0 && !context_.resumed) {
    throw UsageError("nothing could run: every case was skipped");
  }
  return Status::done;
}

}  // namespace gpubench::app
