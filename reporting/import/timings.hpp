#pragma once

// Other people's timings, as rows of a raw file. Nothing here changes a file.
//
//   file -> TimingTable -> ColumnRoles -> TimingSeries -> sides and tasks -> rows, or a Question

#include <filesystem>
#include <string>
#include <vector>

#include "reporting/import/question.hpp"
#include "reporting/store/intake/source.hpp"

namespace gpubench::reporting {

/// What cannot be read is a FileError, and what is not understood is a NeedsAnswer.
[[nodiscard]] std::vector<Source> read_timings(const std::vector<std::filesystem::path>& files,
                                               const ImportRequest& request);

/// Files that are the same, under any path, count once.
[[nodiscard]] std::vector<std::filesystem::path> without_repeats(
    const std::vector<std::filesystem::path>& files, std::vector<std::string>& notes);

}  // namespace gpubench::reporting
