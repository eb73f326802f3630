#include "app/record/recording.hpp"

#include <fmt/format.h>

#include "app/record/conclusion.hpp"
#include "reporting/store/load.hpp"

namespace gpubench::app {

Recording::Recording(RunContext context, const Plan& plan)
    : context_(std::move(context)),
      dataset_(plan.dataset()),
      writer_(context_),
      old_context_(context_),
      messages_(context_),
      tally_{.has_results = context_.resumed.has_value()} {
  const auto whole = context_.interrupts->defer();
  const Plan old_plan = plan.of_version(true);
  if (!old_plan.cases.empty()) {
    old_context_.destination.folder = context_.destination.old_version_folder();
    // First, so that a run that can be resumed has both records. One id pairs the folders' rounds.
    static_cast<void>(old_writer_.emplace(old_context_).begin(old_plan));
  }
  context_.console->notes(
      writer_.begin(plan.of_version(false), old_writer_ ? old_writer_->folder().run().id : ""));
  messages_.begin(plan);
  context_.interrupts->set_last_action([this] { summarise_interrupted(); });
}

Recording::~Recording() { context_.interrupts->set_last_action(nullptr); }

void Recording::start_devices(const std::vector<int>& devices) {
  for (const int index : devices) {
    const double ms = context_.hardware->start_device(index);
    writer_.amend([&](scaling::RunRecord& record) {
      for (scaling::DeviceRecord& device : record.machine.devices) {
        if (device.index == index) {
          device.context_ms = ms;
        }
      }
    });
  }
}

void Recording::add(const Case& planned, const CaseOutcome& outcome) {
  const auto whole = context_.interrupts->defer();
  if (planned.variant.of_old_version) {
    add_of_old_version(planned, outcome);
  } else if (const auto* absence = std::get_if<NoResult>(&outcome)) {
    writer_.add(planned, *absence);
    messages_.no_result(planned, *absence);
    (absence->kind == scaling::SkipKind::Failed ? tally_.has_faults : tally_.has_skips) = true;
  } else {
    add_measured(planned, std::get<Measurement>(outcome));
  }
  take_device_notes();
}

void Recording::add_measured(const Case& measured, const Measurement& measurement) {
  writer_.add(measured, measurement);
  tally_.has_results = true;
  for (const std::string& text : measurement.findings.notes) {
    note(text);
  }
  if (!measurement.check.valid) {
    messages_.wrong_result(measured, measurement.check);
    tally_.has_faults = true;
  }
}

/// Its faults are not the run's: the new version may well mend them.
void Recording::add_of_old_version(const Case& planned, const CaseOutcome& outcome) {
  Case unmarked = planned;
  unmarked.variant.of_old_version = false;
  std::visit([&](const auto& one) { old_writer_.value().add(unmarked, one); }, outcome);
  if (const auto* measurement = std::get_if<Measurement>(&outcome)) {
    for (const std::string& text : measurement->findings.notes) {
      note(text);
    }
  } else if (const auto& absence = std::get<NoResult>(outcome);
             absence.kind == scaling::SkipKind::Failed) {
    note(fmt::format("{} failed: {}", planned.label(), absence.reason));
  }
}

void Recording::add(std::vector<scaling::BatchJob> batch) {
  folder().append_batch(std::move(batch));
  tally_.has_results = true;
}

void Recording::note(const std::string& text) {
  context_.console->note(text);
  writer_.add_note(text);
}

void Recording::fault(const std::string& text) {
  messages_.fault(text);
  tally_.has_faults = true;
}

void Recording::take_device_notes() {
  for (const std::string& text : gpu::take_notes()) {
    note(text);
  }
}

void Recording::summarise() const {
  if (old_writer_) {
    derive_both_versions(*context_.console, context_.destination);
  } else if (reporting::has_results(context_.destination.folder)) {
    conclude(*context_.console, context_.destination, dataset_.study);
  }
}

void Recording::summarise_interrupted() {
  // Never released: nothing may be written between this summary and the exit.
  folder().freeze().release();
  try {
    summarise();
  } catch (const std::exception& error) {
    context_.console->error(error.what());
  }
  folder().attempts().mark(reporting::Stop::Interrupted);
  context_.console->error(
      fmt::format("interrupted; the finished cases are saved in {}{}", folder().path().string(),
                  scaling::can_resume(dataset_) ? ", and --resume measures the rest" : ""));
}

Status Recording::finish() {
  const auto whole = context_.interrupts->defer();
  context_.interrupts->set_last_action(nullptr);
  take_device_notes();
  const auto mark_finished = [](scaling::RunRecord& record) { record.finished = true; };
  if (old_writer_) {
    old_writer_->amend(mark_finished);
  }
  writer_.amend(mark_finished);
  messages_.end();
  summarise();
  return tally_.status();
}

}  // namespace gpubench::app
