#include "reporting/store/results_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "reporting/store/layout.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/list_files.hpp"
#include "reporting/store/records/run_file.hpp"
#include "reporting/store/system_info.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Dataset;
using scaling::RunRecord;
using scaling::Sample;
using scaling::Skip;
using scaling::Study;

fs::path writable_folder(fs::path folder) {
  create_folder(folder);
  require_writable(folder);
  return folder;
}

/// The random part keeps apart the runs of different machines, which a merge tells by their ids.
RunRecord as_new_run(RunRecord record) {
  record.machine.name = as_utf8(record.machine.name);
  if (record.machine.name.empty()) {
    record.machine.name = scaling::unknown_machine;
  }
  if (record.time.empty()) {
    record.time = utc_now();
  }
  if (record.id.empty()) {
    record.id = record.time;
    std::erase_if(record.id, [](char mark) { return mark == '-' || mark == ':'; });
    record.id += fmt::format("-{:08x}", std::random_device()());
  }
  return record;
}

auto find_run(std::vector<RunRecord>& runs, const std::string& id) {
  return std::find_if(runs.begin(), runs.end(), [&](const RunRecord& run) { return run.id == id; });
}

/// The host name may differ, as when a scheduler gives another node of the same kind.
RunRecord as_resumed_run(const RunRecord& present, std::vector<RunRecord>& runs,
                         const fs::path& file) {
  const auto stored = find_run(runs, present.id);
  if (stored == runs.end()) {
    throw FileError(file, "there is no such run to resume");
  }
  if (const auto difference = scaling::allotment_difference(stored->machine, present.machine)) {
    throw FileError(file, "cannot resume a run from other hardware (" + *difference + " here)");
  }
  if (const auto difference = scaling::build_difference(stored->build, present.build)) {
    throw FileError(file, "cannot resume a run from another build (" + *difference + " here)");
  }
  RunRecord resumed = *stored;
  resumed.finished = false;
  return resumed;
}

/// A new run takes the place of its own raw file, and of any with another version of its workload.
std::set<Dataset> replaced_by(const RunRecord& run, const std::vector<RunRecord>& runs) {
  std::set<Dataset> datasets{run.dataset()};
  for (const RunRecord& earlier : runs) {
    if (task_of_other_code(run, earlier)) {
      datasets.insert(earlier.dataset());
    }
  }
  return datasets;
}

}  // namespace

std::optional<RunRecord> resumable_run(const fs::path& folder) {
  finish_pending_change(folder);
  std::set<std::string> with_failures;
  for (const Skip& skip : read_skips(folder / skips_file).records) {
    if (skip.failed()) {
      with_failures.insert(skip.run_id);
    }
  }
  std::vector<RunRecord> runs = read_runs(folder);
  // A short run that cannot go on, or a search that only has failures, must not hide a sweep.
  // Clang 14 cannot compile the subrange that the ranges form returns.
  std::stable_partition(runs.begin(), runs.end(), [](const RunRecord& run) {
    return !scaling::can_resume(run.dataset()) ||
           (run.finished && run.origin == scaling::Origin::Search);
  });
  const auto run = std::find_if(runs.rbegin(), runs.rend(), [&](const RunRecord& candidate) {
    return candidate.dataset() != scaling::gpu_results_dataset &&
           (!candidate.finished || with_failures.contains(candidate.id));
  });
  return run == runs.rend() ? std::nullopt : std::optional(*run);
}

ResultsFolder::ResultsFolder(fs::path folder)
    : folder_(writable_folder(std::move(folder))), lock_(folder_) {
  recover(folder_);
}

template <typename Record>
void ResultsFolder::stamp(Record& record) const {
  record.run_id = current().id;
  record.machine = current().machine.name;
}

std::vector<std::string> ResultsFolder::make_room_for(Dataset dataset) {
  return Intake(folder_, {dataset}).commit();
}

std::vector<std::string> ResultsFolder::import_timings(std::vector<Source> files, Start start,
                                                       const std::optional<std::string>& machine) {
  const std::scoped_lock guard(mutex_);
  Intake intake(folder_,
                start == Start::Replace ? std::set<Dataset>{Study::Strong} : std::set<Dataset>{});
  intake.add(std::move(files), {machine, true});
  return intake.commit();
}

std::vector<std::string> ResultsFolder::begin_run(RunRecord record, Start start) {
  const std::scoped_lock guard(mutex_);
  std::vector<RunRecord> runs = read_runs(folder_);
  record = start == Start::Resume ? as_resumed_run(record, runs, folder_ / run_file)
                                  : as_new_run(std::move(record));
  Intake intake(folder_, start == Start::Replace ? replaced_by(record, runs) : std::set<Dataset>{});
  Progress progress = intake.begin(record);
  std::vector<std::string> notes = intake.commit();
  adopt_runs(intake.runs(), record.id);
  progress_ = std::move(progress);
  has_rows_ = start == Start::Resume;
  saved_devices_.clear();
  open_attempts();
  return notes;
}

void ResultsFolder::require_device(Dataset dataset, const std::string& machine,
                                   const std::string& variant, const std::string& device) const {
  const std::scoped_lock guard(mutex_);
  const fs::path file = folder_ / raw_file(dataset);
  if (!has_samples(dataset) || !is_present(file)) {
    return;
  }
  if (!saved_devices_.contains(dataset)) {
    DeviceRegister devices;
    for (const scaling::CaseSamples& saved : read_raw_file(file, dataset).cases) {
      static_cast<void>(devices.add(saved.machine, saved.variant, saved.device));
    }
    saved_devices_[dataset] = std::move(devices);
  }
  if (const auto clash =
          DeviceRegister(saved_devices_[dataset]).add(machine, variant, as_utf8(device))) {
    throw FileError(file, *clash);
  }
}

void ResultsFolder::append_case(std::vector<Sample> samples) {
  const auto is_timed = [](const Sample& row) {
    return std::isfinite(row.time_ms) && row.time_ms > 0;
  };
  if (samples.empty() || !std::all_of(samples.begin(), samples.end(), is_timed)) {
    throw std::invalid_argument("the clock gave no positive time for a run");
  }
  const std::scoped_lock guard(mutex_);
  const scaling::CaseKey key{samples.front().task, samples.front().variant, samples.front().size};
  const fs::path file = folder_ / raw_file(current().dataset());
  if (const auto clash = progress_.devices.add(current().machine.name, key.variant,
                                               as_utf8(samples.front().device))) {
    refuse_case(*clash);
  }
  if (const auto difference = scaling::input_difference(
          samples.front().problem, progress_.earlier_inputs[{key.task, key.size}])) {
    refuse_case(other_input_text(scaling::CaseSamples::named_after(samples.front()), *difference));
  }
  if (const auto stored = progress_.precisions.find(key);
      stored != progress_.precisions.end() &&
      samples.front().problem.precision.value_or(stored->second) != stored->second) {
    refuse_case(conflict_text(scaling::CaseSamples::named_after(samples.front()), "Precision"));
  }
  std::int64_t run_number = progress_.last_run_numbers[key];
  if (run_number > static_cast<std::int64_t>(max_case_runs) - std::ssize(samples)) {
    throw FileError(file, fmt::format("{} {} at size {} would be over the limit of 1,000,000 runs",
                                      key.task, key.variant, key.size));
  }
  for (Sample& sample : samples) {
    stamp(sample);
    sample.run_number = ++run_number;
    sample.case_runs = std::ssize(samples);
    sample.foreign = false;
  }
  const SampleFields fields{scaling::is_weak(current().dataset().study)};
  append_rows(header_of(fields), rows_of(fields, samples));
  progress_.last_run_numbers[key] = run_number;
  progress_.finished.insert(key);
  has_rows_ = true;
}

/// A run that has stored nothing leaves no record, which would mark the folder as incomplete.
void ResultsFolder::refuse_case(const std::string& cause) const {
  if (!has_rows_) {
    SharedRecords records = read_shared_records(folder_);
    std::erase_if(records.runs, [this](const RunRecord& run) { return run.id == current().id; });
    std::erase_if(records.skips, [this](const Skip& skip) { return skip.run_id == current().id; });
    FolderChange change(folder_);
    write_shared_records(change, records);
    change.commit();
  }
  throw FileError(folder_ / raw_file(current().dataset()), cause);
}

void ResultsFolder::append_skip(Skip skip) {
  const std::scoped_lock guard(mutex_);
  stamp(skip);
  append_durably(folder_ / skips_file, rows_of(SkipFields{}, {skip}));
  if (!skip.failed()) {
    progress_.finished.insert({skip.task, skip.variant, skip.size});
  }
}

void ResultsFolder::append_batch(std::vector<scaling::BatchJob> jobs) {
  const std::scoped_lock guard(mutex_);
  for (scaling::BatchJob& job : jobs) {
    stamp(job);
    job.batch_jobs = std::ssize(jobs);
  }
  if (!jobs.empty()) {
    append_rows(header_of(JobFields{}), rows_of(JobFields{}, jobs));
    progress_.finished.insert(batch_key(jobs.front()));
  }
}

void ResultsFolder::write_limits(std::vector<scaling::Limit> limits) {
  const std::scoped_lock guard(mutex_);
  const fs::path file = folder_ / raw_file(Study::Limits);
  for (scaling::Limit& limit : limits) {
    if (!std::isfinite(limit.value) || limit.value < 0) {
      throw std::invalid_argument("the clock gave no finite value for " + limit.quantity);
    }
    stamp(limit);
  }
  // Other runs' rows stay byte for byte, so the change sees a file that only grows.
  std::string csv = header_of(LimitFields{});
  if (is_present(file)) {
    const ListFile<scaling::Limit> saved = read_limits(file);
    const auto own = std::ranges::find(saved.records, current().id, &scaling::Limit::run_id);
    csv = own == saved.records.end()
              ? read_bytes(file)
              : read_bytes(file, saved.places[own - saved.records.begin()].offset);
  }
  csv += rows_of(LimitFields{}, limits);
  FolderChange change(folder_);
  if (csv == header_of(LimitFields{})) {
    change.remove(raw_file(Study::Limits));
  } else {
    change.write(raw_file(Study::Limits), csv);
  }
  change.commit();
}

std::vector<std::string> ResultsFolder::import_gpu_rows(Timings rows) {
  const std::scoped_lock guard(mutex_);
  const fs::path file = folder_ / raw_file(scaling::gpu_results_dataset);
  std::set<std::string> own_machines;
  if (current_) {
    own_machines.insert(current().machine.name);
    join_settings(rows.settings, current().settings, file);
  } else {
    const RawFile swept = read_raw_file(folder_ / raw_file(Study::Strong), Study::Strong);
    for (const scaling::CaseSamples& measured : swept.cases) {
      own_machines.insert(measured.machine);
    }
    join_settings(rows.settings, settings_of(swept, read_runs(folder_)), file);
  }
  rows.notes.clear();  // They were shown when the rows were read.
  Source source = gpu_results_source(std::move(rows), own_machines);
  std::set<std::string> machines;
  source.rows.begin()->second.for_each(
      [&machines](const Sample& row, std::size_t /*line*/) { machines.insert(row.machine); });

  Intake intake(folder_);
  intake.replace(scaling::gpu_results_dataset, machines);
  intake.add({std::move(source)}, {std::string(scaling::unknown_machine)});
  std::vector<std::string> notes = intake.commit();
  if (current_) {
    adopt_runs(intake.runs(), std::string(current().id));
  }
  return notes;
}

RunRecord ResultsFolder::run() const {
  const std::scoped_lock guard(mutex_);
  return current();
}

void ResultsFolder::update_run(RunRecord record) {
  const std::scoped_lock guard(mutex_);
  // Rows already name these.
  record.id = current().id;
  record.time = current().time;
  record.study = current().study;
  record.origin = current().origin;
  record.machine.name = current().machine.name;
  const bool same_for_people = system_info(record) == system_info(current());
  run_texts_[*current_] = run_json(record);
  runs_[*current_] = std::move(record);
  FolderChange change(folder_);
  change.write(run_file, runs_json(run_texts_));
  if (!same_for_people) {
    change.write(system_info_file, system_info(current()));
  }
  change.commit();
  if (current().finished) {
    open_attempts();
  }
}

std::set<scaling::CaseKey> ResultsFolder::finished_cases() const {
  const std::scoped_lock guard(mutex_);
  return progress_.finished;
}

/// A raw file appears with its first rows, so no kill leaves one that is empty.
void ResultsFolder::append_rows(const std::string& header, const std::string& rows) const {
  const fs::path file = folder_ / raw_file(current().dataset());
  std::error_code absent;
  const std::uintmax_t size = fs::file_size(file, absent);
  if ((absent ? header.size() : size) + rows.size() > max_file_bytes) {
    throw FileError(file, "more rows would take it over the limit of 1 GiB");
  }
  if (is_present(file)) {
    append_durably(file, rows);
  } else {
    FolderChange change(folder_);
    change.write(raw_file(current().dataset()), header + rows);
    change.commit();
  }
}

void ResultsFolder::adopt_runs(std::vector<RunRecord> runs, const std::string& current_id) {
  runs_ = std::move(runs);
  current_ = static_cast<std::size_t>(find_run(runs_, current_id) - runs_.begin());
  run_texts_.resize(runs_.size());
  std::ranges::transform(runs_, run_texts_.begin(), run_json);
}

void ResultsFolder::open_attempts() {
  std::set<std::string> unfinished;
  for (const RunRecord& run : runs_) {
    if (!run.finished) {
      unfinished.insert(run.id);
    }
  }
  attempts_.open(folder_, current().id, unfinished);
}

}  // namespace gpubench::reporting
