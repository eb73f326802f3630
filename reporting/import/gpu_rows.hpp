#pragma once

#include <filesystem>
#include <vector>

#include "reporting/import/timings.hpp"
#include "reporting/store/load.hpp"

namespace gpubench::reporting {

/// The valid GPU rows of results folders, and of any files that `read_timings` takes. Each source
/// must have some. Rows that name no machine take their file's name, or that of one of
/// several folders.
[[nodiscard]] Timings read_gpu_rows(const std::vector<std::filesystem::path>& sources,
                                    const ImportRequest& request);

}  // namespace gpubench::reporting
