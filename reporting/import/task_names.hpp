#pragma once

// Which series compete, where no column says so.

#include <span>

#include "reporting/import/series.hpp"

namespace gpubench::reporting {

/// Gives each series a task. A file is one task, unless its names show several that each have both
/// sides, as "SortCpu", "SortGpu", "FftCpu" and "FftGpu" do.
void name_tasks(std::span<TimingFile> files, const ImportRequest& request);

}  // namespace gpubench::reporting
