#pragma once

// The studies of a folder share run.json, skipped.csv and some derived files. This parts them when
// a study goes to the history.

#include <filesystem>
#include <set>
#include <vector>

#include "reporting/store/folder_change.hpp"
#include "scaling/run_record.hpp"

namespace gpubench::reporting {

/// What run.json and skipped.csv hold for all studies together.
struct SharedRecords {
  std::vector<scaling::RunRecord> runs;
  std::vector<scaling::Skip> skips;
};

[[nodiscard]] SharedRecords read_shared_records(const std::filesystem::path& folder);

/// Also writes system_info.txt, for the last run.
void write_shared_records(FolderChange& change, const SharedRecords& records);

/// Moves the files of `studies` to the history, with a copy of their part of `records`, which
/// makes a whole results folder there.
void move_to_history(FolderChange& change, const std::set<scaling::Dataset>& datasets,
                     const SharedRecords& records);

/// The same, for a study that starts anew, and the rows imported for it: `records` loses their
/// part, and the caller saves the rest.
void retire(FolderChange& change, std::set<scaling::Dataset> datasets, SharedRecords& records);

}  // namespace gpubench::reporting
