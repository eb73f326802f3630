#pragma once

// The one way into a results folder: for a run that begins, --import, --merge and --gpu-results.

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reporting/store/history.hpp"
#include "reporting/store/intake/case_index.hpp"
#include "reporting/store/intake/machine_names.hpp"
#include "reporting/store/intake/raw_file_draft.hpp"
#include "reporting/store/intake/record_list.hpp"

namespace gpubench::reporting {

/// Which machine the rows that name none are of. By default, each file's are one of their own.
struct Unnamed {
  std::optional<std::string> machine;  ///< --machine
  /// They are of the machine "unknown" while no other file has rows of their tasks.
  bool stay_unknown_if_alone = false;
};

/// What a raw file has of the machine of a run that adds to it.
struct Progress {
  std::set<scaling::CaseKey> finished;  ///< By that run, if it is resumed.
  std::map<scaling::CaseKey, std::int64_t> last_run_numbers;
  std::map<scaling::CaseKey, scaling::Precision> precisions;
  /// The input of each own workload and size before this launch. Its variants must all share it.
  std::map<std::pair<std::string, std::int64_t>, scaling::ProblemFacts> earlier_inputs;
  DeviceRegister devices;
};

/// A batch is a case to `Progress`, with its policy as the task and its jobs per GPU as the size.
[[nodiscard]] scaling::CaseKey batch_key(const scaling::BatchJob& job);

/// A workload of which the earlier run measured another version on the same machine.
[[nodiscard]] std::optional<std::string> task_of_other_code(const scaling::RunRecord& run,
                                                            const scaling::RunRecord& earlier);

/// Nothing changes before `commit`. What must not be mixed is a FileError.
class Intake {
 public:
  /// Reads the folder, which the caller holds and which need not exist yet. The datasets that are
  /// `leaving` go to the history, and --gpu-results go with the sweep that they were set against.
  explicit Intake(std::filesystem::path folder, std::set<scaling::Dataset> leaving = {});

  /// A run that is about to append its rows. Its failed cases are tried again if it is resumed.
  [[nodiscard]] Progress begin(const scaling::RunRecord& run);

  void add(std::vector<Source> sources, const Unnamed& unnamed = {});
  /// The stored rows of those machines go to the history.
  void replace(scaling::Dataset dataset, const std::set<std::string>& machines);

  /// Returns notes.
  std::vector<std::string> commit();

  [[nodiscard]] const std::vector<scaling::RunRecord>& runs() const { return runs_; }

 private:
  /// The machine's name in the folder, by a run's id and the name that its source gives.
  using Renamed = std::map<std::pair<std::string, std::string>, std::string>;

  void add(RowGroups& input, const Unnamed& unnamed, bool is_alone);
  [[nodiscard]] Renamed add_runs(Source& source);
  void add_run(const scaling::RunRecord& run, const std::filesystem::path& file);
  void keep_apart_from_other_files(RowGroup& group);
  void add_sides(const RowGroups& input);
  void remove_under_other_flags(const RowGroup& group);
  [[nodiscard]] std::int64_t add_group(RowGroup& group);
  void remove_group(RowGroup& group);
  void add_settings(scaling::Dataset dataset, const scaling::SettingsByTask& settings,
                    const std::filesystem::path& file);
  /// Those of the cases that its groups have kept.
  void write_rows(const RowGroups& groups, scaling::Dataset dataset, RawFileDraft& draft);
  /// Returns whether the file that is there would lose a byte.
  [[nodiscard]] bool write_raw_file(scaling::Dataset dataset, FolderChange& change);

  std::filesystem::path folder_;
  std::set<scaling::Dataset> leaving_;
  SharedRecords before_;
  StatedSides sides_;
  std::map<scaling::Dataset, FileState> stored_files_;  ///< The raw files that stay.
  std::deque<RowGroups> inputs_;                        ///< The folder's own rows come first.
  std::set<scaling::Dataset> extended_;
  std::map<scaling::Dataset, scaling::SettingsByTask> settings_;
  std::vector<scaling::RunRecord> runs_;
  std::optional<std::string> begun_;  ///< That run's id.
  RecordList<JobFields> jobs_;
  RecordList<LimitFields> limits_;
  RecordList<SkipFields> skips_;
  CaseIndex cases_;
  MachineNames machines_;
  std::int64_t repeats_ = 0;
  std::vector<std::filesystem::path> repeating_sources_;
  std::vector<std::string> notes_;
};

}  // namespace gpubench::reporting
