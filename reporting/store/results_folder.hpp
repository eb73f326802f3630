#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reporting/store/attempt_log.hpp"
#include "reporting/store/files.hpp"
#include "reporting/store/intake/intake.hpp"
#include "reporting/store/load.hpp"
#include "scaling/run_record.hpp"

namespace gpubench::reporting {

enum class Start {
  Replace,  ///< The study's earlier files move to history/<time>/.
  Append,   ///< Rows join the study's raw file, and run numbers go on.
  Resume,   ///< The stored run of the record's id goes on.
};

/// The latest run in a folder that was interrupted or has failed cases. Takes no lock.
[[nodiscard]] std::optional<scaling::RunRecord> resumable_run(const std::filesystem::path& folder);

/// The writer of one run's records. Each call's rows are on the disk when it returns, with this
/// run's id and machine filled in. Every failure is a FileError.
class ResultsFolder {
 public:
  /// Creates the folder, and refuses one that is unwritable or that another process is using.
  /// Finishes or undoes a change that was interrupted.
  explicit ResultsFolder(std::filesystem::path folder);

  /// Refuses, before anything changes, to mix problems, hardware or (on Resume) builds. Gives the
  /// record an id and a time if it has none. To resume, pass the id of `resumable_run` with the
  /// present machine and build: the rest is taken from the stored record. Returns notes.
  std::vector<std::string> begin_run(scaling::RunRecord record, Start start);

  /// For runs that will be merged in: moves to the history what Start::Replace would.
  std::vector<std::string> make_room_for(scaling::Dataset dataset);

  /// Stores the files of --import, all or none, with no `begin_run`. Returns notes.
  std::vector<std::string> import_timings(std::vector<Source> files, Start start,
                                          const std::optional<std::string>& machine = std::nullopt);

  /// Refuses a planned variant whose rows in the raw file name another device. For Append and
  /// Resume, call it before `begin_run`; `append_case` would refuse too, but after the measuring.
  void require_device(scaling::Dataset dataset, const std::string& machine,
                      const std::string& variant, const std::string& device) const;

  /// One whole case. Also fills in `run_number` and `case_runs`. A time that is not positive
  /// and finite would spoil the file, so it is a std::invalid_argument.
  void append_case(std::vector<scaling::Sample> samples);
  void append_skip(scaling::Skip skip);
  /// One whole batch.
  void append_batch(std::vector<scaling::BatchJob> jobs);
  /// Replaces this run's limits.
  void write_limits(std::vector<scaling::Limit> limits);
  /// Beside the Strong run that has begun, or else beside the saved strong-scaling rows, whose
  /// settings must be those of `rows`. It replaces an earlier import of the same machines, which
  /// goes to the history. Returns notes.
  std::vector<std::string> import_gpu_rows(Timings rows);

  /// The record as stored. Change a copy (case notes, context times, `finished`), then save it.
  [[nodiscard]] scaling::RunRecord run() const;
  void update_run(scaling::RunRecord record);

  /// What this run has measured, or skipped without failing. A batch is there as its variant,
  /// with its policy as the task and its jobs per GPU as the size.
  [[nodiscard]] std::set<scaling::CaseKey> finished_cases() const;

  /// Of this run, after `begin_run`.
  [[nodiscard]] AttemptLog& attempts() { return attempts_; }
  [[nodiscard]] const AttemptLog& attempts() const { return attempts_; }

  /// Waits for a write in progress, and holds off all others: for the thread that takes signals.
  [[nodiscard]] std::unique_lock<std::mutex> freeze() const { return std::unique_lock(mutex_); }

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }

 private:
  template <typename Record>
  void stamp(Record& record) const;
  [[nodiscard]] const scaling::RunRecord& current() const { return runs_.at(current_.value()); }
  [[noreturn]] void refuse_case(const std::string& cause) const;
  void append_rows(const std::string& header, const std::string& rows) const;
  void adopt_runs(std::vector<scaling::RunRecord> runs, const std::string& current_id);
  void open_attempts();

  std::filesystem::path folder_;
  FolderLock lock_;
  mutable std::mutex mutex_;
  std::vector<scaling::RunRecord> runs_;
  /// Each of `runs_` as run.json has it, so that saving after a case formats only one.
  std::vector<std::string> run_texts_;
  std::optional<std::size_t> current_;  ///< This run, in `runs_`.
  Progress progress_;
  bool has_rows_ = false;  ///< Whether this run may have stored any.
  AttemptLog attempts_;
  mutable std::map<scaling::Dataset, DeviceRegister> saved_devices_;  ///< For `require_device`.
};

}  // namespace gpubench::reporting
