#pragma once

// Other people's timings, as rows of a raw file. Nothing here changes a file, and what cannot be
// read is a FileError.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "reporting/store/intake/source.hpp"

namespace gpubench::reporting {

/// What the command line supplies for files that do not say it themselves.
struct ImportRequest {
  std::optional<std::string> task;
  std::optional<std::string> machine;
  std::optional<double> unit_ms;  ///< The unit of a wide table's times, in milliseconds.
  std::vector<std::string> gpu_variants;
};

/// Each file is a raw file, a wide table, or the JSON of Google Benchmark or of hyperfine. Every
/// file has a row, and every row a task.
[[nodiscard]] std::vector<Timings> read_timings(const std::vector<std::filesystem::path>& files,
                                                const ImportRequest& request);

}  // namespace gpubench::reporting
