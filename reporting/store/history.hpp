#pragma once

// The studies of a folder share run.json, skipped.csv and some derived files. This parts them when
// a study goes to the history.

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reporting/store/folder_change.hpp"
#include "scaling/run_record.hpp"

namespace gpubench::reporting {

/// What run.json and skipped.csv hold for all studies together.
struct SharedRecords {
  std::vector<scaling::RunRecord> runs;
  std::vector<scaling::Skip> skips;
  /// Those of the two that hold more than their records, or that another version wrote.
  std::vector<std::string_view> edited_files;
};

[[nodiscard]] SharedRecords read_shared_records(const std::filesystem::path& folder);

[[nodiscard]] SharedRecords without(const SharedRecords& records,
                                    const std::set<scaling::Dataset>& datasets);

/// Also writes system_info.txt, for the run of that id, or else the folder's last.
void write_shared_records(FolderChange& change, const SharedRecords& records,
                          const std::optional<std::string>& present_run = std::nullopt);

/// Moves the files of `datasets` to the history, with a copy of their part of `records`, which
/// makes a whole results folder there.
void move_to_history(FolderChange& change, const std::set<scaling::Dataset>& datasets,
                     const SharedRecords& records);

}  // namespace gpubench::reporting
