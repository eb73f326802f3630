#pragma once

// The one way to replace or remove files of a results folder.
//
// New files are written and synced in .gpubench-draft/, beside a marker for each file that leaves.
// Renaming that folder to .gpubench-change/ commits the change. Then the old files are copied to
// history/<time>/, and only then do the new ones take their places. Each step can be repeated, so
// the next command deletes a draft that it finds, and finishes a change.

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/store/files.hpp"
#include "reporting/store/records/derived_versions.hpp"

namespace gpubench::reporting {

/// All of it happens or none. Whatever is asked, a file that is not as gpubench last wrote it, and
/// a raw file that would lose a byte, go to the history. Every failure is a FileError.
class FolderChange {
 public:
  /// The caller holds the folder's lock.
  explicit FolderChange(std::filesystem::path folder);
  FolderChange(const FolderChange&) = delete;
  FolderChange& operator=(const FolderChange&) = delete;
  ~FolderChange();

  /// The file keeps the mode that it has, or had when it last went to the history.
  void write(std::string_view name, std::string_view contents);
  /// Adds to what `write` was given for a raw file.
  void append(std::string_view name, std::string_view contents);
  /// The present file goes to the history, whether or not another is written in its place.
  void move_to_history(std::string_view name);
  /// The same, for run.json or skipped.csv if it holds more than its records.
  void keep_edited(std::string_view name);
  /// A file for the history folder alone.
  void write_to_history(std::string_view name, std::string_view contents);
  /// For a file that can be derived again. Writing it overrides this.
  void remove(std::string_view name);

  /// Returns notes on what went to the history.
  std::vector<std::string> commit();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  [[nodiscard]] FileMode mode_for(std::string_view name);
  void stage(std::string_view action, std::string_view name, std::string_view contents);
  void update_versions();

  std::filesystem::path folder_;
  std::filesystem::path draft_;
  std::optional<std::filesystem::path> last_history_;
  std::set<std::string> to_history_;
  std::set<std::string> edited_;
  std::set<std::string> removed_;
  DerivedVersions written_;
};

/// Finishes or undoes the change of a process that died. The caller holds the folder's lock.
void recover(const std::filesystem::path& folder);

/// For a command that only reads, and so holds no lock: finishes a committed change, or waits for
/// the process that is making it. Does nothing in a folder with none.
void finish_pending_change(const std::filesystem::path& folder);

/// "2026-12-25T20:30:15Z"
[[nodiscard]] std::string utc_now();

}  // namespace gpubench::reporting
