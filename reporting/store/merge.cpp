#include "reporting/store/merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/store/history.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/load.hpp"
#include "reporting/store/merged_names.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Dataset;
using scaling::RunRecord;
using scaling::Sample;
using scaling::Study;

/// Jobs, limits or skips. A row that an earlier input brought counts once, but an input may bring
/// a row more often than those did.
template <typename Fields>
class MergedList {
 public:
  using Record = typename Fields::Record;

  /// Returns how many were there already.
  std::int64_t add(const std::vector<Record>& rows, const auto& rename) {
    std::map<std::string, std::int64_t> brought;
    std::int64_t repeats = 0;
    for (Record row : rows) {
      rename(row);
      std::string line;
      append_row(line, Fields{}, row);
      if (std::int64_t& kept = kept_[line]; ++brought[line] > kept) {
        ++kept;
        records_.push_back(std::move(row));
      } else {
        ++repeats;
      }
    }
    return repeats;
  }

  [[nodiscard]] const std::vector<Record>& records() const { return records_; }

 private:
  std::vector<Record> records_;
  std::map<std::string, std::int64_t> kept_;
};

class Merger {
 public:
  explicit Merger(std::optional<std::string> machine) : given_machine_(std::move(machine)) {
    for (const Dataset dataset : all_datasets()) {
      pools_.try_emplace(dataset, dataset);
    }
  }

  /// Its rows keep their names.
  void add_destination(const fs::path& folder) {
    const Saved saved = read_saved(folder);
    add_runs(saved);
    add_rows(folder, saved, std::nullopt);
  }

  void add_input(const fs::path& input) {
    const Saved saved = read_saved(input);
    add_runs(saved);
    add_rows(input, saved,
             given_machine_ ? given_machine_ : names_.for_input(input, saved, pools_));
  }

  std::vector<std::string> write(const fs::path& folder, const SharedRecords& earlier) {
    FolderChange change(folder);
    const std::vector<Dataset> datasets = all_datasets();
    move_to_history(change, {datasets.begin(), datasets.end()}, earlier);
    std::stable_sort(runs_.begin(), runs_.end(),
                     [](const RunRecord& a, const RunRecord& b) { return a.time < b.time; });
    write_shared_records(change, {std::move(runs_), skips_.records()});
    for (const auto& [dataset, pool] : pools_) {
      if (!pool.csv().empty()) {
        change.write(raw_file(dataset),
                     header_of(SampleFields{scaling::is_weak(dataset.study)}) + pool.csv());
      }
    }
    if (!jobs_.records().empty()) {
      change.write(raw_file(Study::Batch), list_csv(jobs_.records()));
    }
    if (!limits_.records().empty()) {
      change.write(raw_file(Study::Limits), list_csv(limits_.records()));
    }
    note_repeats();
    std::ranges::copy(names_.notes(), std::back_inserter(notes_));
    std::ranges::copy(change.commit(), std::back_inserter(notes_));
    return notes_;
  }

 private:
  void add_runs(const Saved& saved) {
    for (RunRecord run : saved.runs) {
      const auto [place, added] = run_places_.try_emplace(run.id, runs_.size());
      const std::string name =
          added ? names_.for_machine(run.machine) : runs_[place->second].machine.name;
      run_machines_[{run.id, run.machine.name}] = name;
      run.machine.name = name;
      if (added) {
        runs_.push_back(std::move(run));
      } else if (run.finished && !runs_[place->second].finished) {
        runs_[place->second] = std::move(run);
      }
    }
  }

  /// `machine` is for the rows that name none.
  void add_rows(const fs::path& source, const Saved& saved,
                const std::optional<std::string>& machine) {
    notes_.insert(notes_.end(), saved.notes.begin(), saved.notes.end());
    for (const auto& [dataset, settings] : saved.settings) {
      join_settings(settings_[dataset], settings, source);
    }
    const auto rename = [&](auto& row) {
      const auto name = run_machines_.find({row.run_id, row.machine});
      if (name != run_machines_.end()) {
        row.machine = name->second;
      } else if (machine && row.machine == scaling::unknown_machine) {
        row.machine = *machine;
      }
    };
    std::int64_t repeats = jobs_.add(saved.jobs.records, rename) +
                           limits_.add(saved.limits.records, rename) +
                           skips_.add(saved.skips.records, rename);
    for (const RawFile& file : saved.raw_files) {
      const auto visit_renamed = [&](const RowPool::Visit& visit) {
        Sample row;
        for_each_sample(file, [&](const Sample& sample, std::size_t line) {
          row = sample;
          rename(row);
          visit(row, line);
        });
      };
      repeats += pools_.at(file.dataset)
                     .add({file.path, visit_renamed, given_machine_ ? std::nullopt : machine});
    }
    if (repeats > 0) {
      repeats_ += repeats;
      repeating_inputs_.push_back(source);
    }
  }

  void note_repeats() {
    if (repeats_ > 0) {
      const std::size_t others = repeating_inputs_.size() - 1;
      notes_.push_back(printable(fmt::format(
          "{}{}: {} rows were already there, and count once", repeating_inputs_.front().string(),
          others == 0 ? "" : fmt::format(" and {} more", others), repeats_)));
    }
  }

  std::optional<std::string> given_machine_;
  MergedNames names_;
  std::vector<RunRecord> runs_;
  std::map<std::string, std::size_t> run_places_;
  /// The merged name, by run and saved name.
  std::map<std::pair<std::string, std::string>, std::string> run_machines_;
  std::map<Dataset, scaling::SettingsByTask> settings_;
  RowPools pools_;
  MergedList<JobFields> jobs_;
  MergedList<LimitFields> limits_;
  MergedList<SkipFields> skips_;
  std::int64_t repeats_ = 0;
  std::vector<fs::path> repeating_inputs_;
  std::vector<std::string> notes_;
};

void refuse_own_input(const fs::path& input, const fs::path& destination) {
  std::error_code absent;
  bool same = fs::equivalent(input, destination, absent);
  for (const Dataset dataset : all_datasets()) {
    same = same || fs::equivalent(input, destination / raw_file(dataset), absent);
  }
  if (same) {
    throw FileError(input,
                    "an input never changes, so it cannot be the destination too; choose another "
                    "--results-dir, or leave it out of the inputs to merge into it");
  }
}

}  // namespace

std::vector<std::string> merge(const std::vector<fs::path>& inputs, const fs::path& destination,
                               const std::optional<std::string>& machine) {
  for (const fs::path& input : inputs) {
    refuse_own_input(input, destination);
  }
  // A new folder is made last, so that a refusal leaves nothing behind.
  std::optional<FolderLock> lock;
  Merger merger(machine);
  SharedRecords earlier;
  if (is_present(destination)) {
    lock.emplace(destination);
    recover(destination);
    earlier = read_shared_records(destination);
    if (has_results(destination)) {
      merger.add_destination(destination);
    }
  }
  for (const fs::path& input : inputs) {
    merger.add_input(input);
  }
  if (!lock) {
    create_folder(destination);
    lock.emplace(destination);
    if (has_results(destination)) {
      throw FileError(destination, "another gpubench wrote to this folder meanwhile; merge again");
    }
  }
  return merger.write(destination, earlier);
}

}  // namespace gpubench::reporting
