#include "reporting/store/continuation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "reporting/store/files.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/list_files.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Dataset;
using scaling::RunRecord;
using scaling::Study;

scaling::SettingsByTask planned_settings(const RunRecord& run) {
  scaling::SettingsByTask settings = run.settings;
  std::erase_if(settings, [&run](const auto& entry) {
    return !run.plan.empty() &&
           std::none_of(run.plan.begin(), run.plan.end(), [&](const scaling::PlannedCase& planned) {
             return planned.task == entry.first;
           });
  });
  return settings;
}

bool ends_its_last_line(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return stream.seekg(-1, std::ios::end).get() == '\n';
}

/// A raw file of any kind.
struct EarlierRows {
  Dataset dataset;
  const FileState& state;
  bool empty;
  std::function<std::string()>
      respell;  ///< Its whole rows, with a header, as gpubench writes them.
};

void extend(FolderChange& change, const EarlierRows& earlier, const std::string& rows,
            const SharedRecords& records, std::vector<std::string>& notes) {
  const std::string name = raw_file(earlier.dataset);
  const fs::path file = change.folder() / name;
  const FileState& state = earlier.state;
  state.add_notes(file, notes);
  if (earlier.empty || !state.appendable || state.cut) {
    move_to_history(change, {earlier.dataset}, records);
  }
  if (earlier.empty && rows.empty()) {
    return;
  }
  if (!state.appendable) {
    change.write(name, earlier.respell() + rows);
    notes.push_back(located(file, 0, "rewritten with gpubench's columns"));
  } else if (state.cut) {
    change.write(name, read_bytes(file, state.cut->offset) + rows);
  } else if (const bool ended = ends_its_last_line(file); !ended || !rows.empty()) {
    change.write(name, read_bytes(file) + (ended ? "" : "\n") + rows);
  }
}

template <typename Record>
EarlierRows earlier_rows(Dataset dataset, const ListFile<Record>& list) {
  return {dataset, list.state, list.records.empty(), [&list] { return list_csv(list.records); }};
}

Progress continue_samples(FolderChange& change, const RunRecord& run, const SharedRecords& records,
                          std::vector<std::string>& notes) {
  const RawFile file =
      read_raw_file(change.folder() / raw_file(run.dataset()), run.dataset(), records.runs);
  scaling::SettingsByTask settings = settings_of(file, records.runs);
  join_settings(settings, planned_settings(run), file.path);

  Progress progress;
  for (const scaling::CaseSamples& saved : file.cases) {
    static_cast<void>(progress.devices.add(saved.machine, saved.variant, saved.device));
    if (saved.machine == run.machine.name) {
      std::int64_t& last = progress.last_run_numbers[{saved.task, saved.variant, saved.size}];
      last = std::max(last, saved.last_run_number);
    }
  }
  if (std::ranges::any_of(file.run_ids,
                          [&](const auto& of_task) { return of_task.second.contains(run.id); })) {
    for_each_sample(file, [&](const scaling::Sample& sample, std::size_t /*line*/) {
      if (sample.run_id == run.id) {
        progress.finished.insert({sample.task, sample.variant, sample.size});
      }
    });
  }
  extend_raw_file(change, file, "", records, notes);
  return progress;
}

Progress continue_batches(FolderChange& change, const RunRecord& run, const SharedRecords& records,
                          std::vector<std::string>& notes) {
  const fs::path file = change.folder() / raw_file(Study::Batch);
  const ListFile<scaling::BatchJob> jobs = read_jobs(file, records.runs);
  scaling::SettingsByTask settings = batch_settings(jobs.records, records.runs, file);
  join_settings(settings, planned_settings(run), file);

  Progress progress;
  for (const scaling::BatchJob& job : jobs.records) {
    if (job.run_id == run.id) {
      progress.finished.insert(batch_key(job));
    }
  }
  extend(change, earlier_rows(Study::Batch, jobs), "", records, notes);
  return progress;
}

}  // namespace

scaling::CaseKey batch_key(const scaling::BatchJob& job) {
  return {job.policy, job.variant, job.jobs_per_gpu};
}

void refuse_other_hardware(const fs::path& file, const RunRecord& run,
                           const std::vector<RunRecord>& earlier) {
  for (const RunRecord& other : earlier) {
    if (other.dataset() != run.dataset() || other.machine.name != run.machine.name) {
      continue;
    }
    if (const auto difference = scaling::allotment_difference(run.machine, other.machine)) {
      throw FileError(file, fmt::format("this hardware is not that of the saved rows of machine "
                                        "\"{}\" ({}); choose another --machine or --results-dir",
                                        run.machine.name, *difference));
    }
  }
}

Progress continue_study(FolderChange& change, const RunRecord& run, const SharedRecords& records,
                        std::vector<std::string>& notes) {
  const fs::path file = change.folder() / raw_file(run.dataset());
  if (!is_present(file)) {
    return {};
  }
  refuse_other_hardware(file, run, records.runs);
  if (run.dataset() == Study::Limits) {
    extend(change, earlier_rows(Study::Limits, read_limits(file)), "", records, notes);
    return {};
  }
  return run.dataset() == Study::Batch ? continue_batches(change, run, records, notes)
                                       : continue_samples(change, run, records, notes);
}

void extend_raw_file(FolderChange& change, const RawFile& file, const std::string& rows,
                     const SharedRecords& records, std::vector<std::string>& notes) {
  const auto respell = [&file] {
    const SampleFields fields{scaling::is_weak(file.dataset.study)};
    std::string csv = header_of(fields);
    for_each_sample(file, [&](const scaling::Sample& sample, std::size_t /*line*/) {
      append_row(csv, fields, sample);
    });
    return csv;
  };
  extend(change, {file.dataset, file.state, file.cases.empty(), respell}, rows, records, notes);
}

}  // namespace gpubench::reporting
