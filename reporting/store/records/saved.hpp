#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "reporting/store/records/list_files.hpp"
#include "reporting/store/records/raw_file.hpp"
#include "scaling/results.hpp"

namespace gpubench::reporting {

/// The records of a folder or of one raw file, still tied to their files and lines.
struct Saved {
  std::vector<RawFile> raw_files;
  std::map<scaling::Dataset, scaling::SettingsByTask> settings;  ///< Of each task of each raw file.
  ListFile<scaling::BatchJob> jobs;
  ListFile<scaling::Limit> limits;
  ListFile<scaling::Skip> skips;
  std::vector<scaling::RunRecord> runs;
  std::vector<std::string> notes;
  scaling::WhatIf what_if;
  StatedSides sides;

  /// Of one of the raw files that were read.
  [[nodiscard]] const FileState& state_of(scaling::Dataset dataset) const;
};

/// Those files as they state their rows, even if they have none.
[[nodiscard]] Saved read_raw_files(const std::map<scaling::Dataset, std::filesystem::path>& files,
                                   std::vector<scaling::RunRecord> runs);

/// A source with no rows is a FileError. `lists` change what the folder remembers of the sides.
[[nodiscard]] Saved read_saved(const std::filesystem::path& source, const SideLists& lists = {});

/// Keeps the lists in the folder, for every later reading. The caller holds the folder.
/// A name that is no variant of its rows is a FileError, and changes nothing. Returns notes.
std::vector<std::string> remember_sides(const std::filesystem::path& folder,
                                        const SideLists& lists);

[[nodiscard]] scaling::Results to_results(Saved saved);

}  // namespace gpubench::reporting
