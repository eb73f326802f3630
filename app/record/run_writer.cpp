#include "app/record/run_writer.hpp"

#include <algorithm>
#include <set>

#include "app/record/case_rows.hpp"
#include "app/record/describe_run.hpp"
#include "app/record/private_paths.hpp"
#include "reporting/store/load.hpp"

namespace gpubench::app {

std::vector<std::string> RunWriter::begin(const Plan& plan, const std::string& id) {
  using reporting::Start;
  const Start fresh = context_->destination.append ? Start::Append : Start::Replace;
  const Start start = context_->resumed ? Start::Resume : fresh;
  scaling::RunRecord record = describe_run(*context_, plan);
  record.id = context_->resumed ? context_->resumed->id : id;
  for (const Workload* task : plan.searched) {
    record.searched_tasks.push_back(task->name());
  }
  std::set<std::string> checked;
  for (const Case& planned : plan.cases) {
    if (start != Start::Replace && planned.can_run() &&
        planned.variant.family->counted != Counted::ranks &&
        !planned.variant.family->finds_own_gpu && checked.insert(planned.variant.name()).second) {
      folder_.require_device(plan.dataset(), record.machine.name, planned.variant.name(),
                             device_name(planned.variant, *context_->hardware));
    }
  }
  return folder_.begin_run(record, start);
}

void RunWriter::amend(const std::function<void(scaling::RunRecord&)>& change) {
  const scaling::RunRecord stored = folder_.run();
  scaling::RunRecord record = stored;
  change(record);
  if (record != stored) {
    folder_.update_run(std::move(record));
  }
}

void RunWriter::add(const Case& measured, const Measurement& measurement) {
  folder_.append_case(samples_of(measured, measurement, *context_->hardware));
  amend([&](scaling::RunRecord& record) {
    record.case_notes.push_back(note_on(measured, measurement));
  });
}

void RunWriter::add(const Case& planned, const NoResult& absence) {
  const std::string lead(absence.kind == scaling::SkipKind::Failed ? scaling::failed_prefix : "");
  folder_.append_skip(
      skip_of(planned, absence.kind, lead + with_short_paths(absence.reason), *context_->hardware));
}

void RunWriter::add_note(const std::string& text) {
  amend([stored = with_short_paths(text)](scaling::RunRecord& record) {
    if (std::ranges::count(record.notes, stored) == 0) {
      record.notes.push_back(stored);
    }
  });
}

void RunWriter::remember(const std::string& key, const std::string& value) {
  amend([&](scaling::RunRecord& record) { record.options[key] = value; });
}

scaling::Results RunWriter::stored_before() const {
  if (!context_->resumed || !reporting::has_results(folder_.path())) {
    return {};
  }
  scaling::Results stored = reporting::load(folder_.path());
  const auto is_of_another_run = [&](const auto& row) {
    return row.run_id != context_->resumed->id;
  };
  for (auto& entry : stored.studies) {
    std::erase_if(entry.second.cases, is_of_another_run);
  }
  std::erase_if(stored.skips, is_of_another_run);
  std::erase_if(stored.batch_jobs, is_of_another_run);
  return stored;
}

}  // namespace gpubench::app
