#pragma once

// The files of records that are small enough to read whole. One that is absent has no records.

#include <filesystem>
#include <vector>

#include "reporting/store/records/file_state.hpp"
#include "scaling/run_record.hpp"

namespace gpubench::reporting {

template <typename Record>
struct ListFile {
  std::vector<Record> records;
  std::vector<RowPlace> places;  ///< Of each record.
  FileState state;
};

[[nodiscard]] ListFile<scaling::Skip> read_skips(const std::filesystem::path& file);
[[nodiscard]] ListFile<scaling::Limit> read_limits(const std::filesystem::path& file);
/// Leaves out a last batch that is short of jobs, if its run, among `runs`, is unfinished.
[[nodiscard]] ListFile<scaling::BatchJob> read_jobs(const std::filesystem::path& file,
                                                    const std::vector<scaling::RunRecord>& runs);

/// The problem of each task. Jobs of different problems are a FileError on `file`.
[[nodiscard]] scaling::SettingsByTask batch_settings(const std::vector<scaling::BatchJob>& jobs,
                                                     const std::vector<scaling::RunRecord>& runs,
                                                     const std::filesystem::path& file);

/// The whole file, with its header.
[[nodiscard]] std::string skips_csv(const std::vector<scaling::Skip>& skips);

}  // namespace gpubench::reporting
