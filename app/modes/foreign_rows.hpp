#pragma once

// Timings that were measured elsewhere, as the flags describe them.

#include <set>
#include <string>

#include "app/modes/invocation.hpp"
#include "reporting/import/timings.hpp"
#include "reporting/store/load.hpp"

namespace gpubench::app {

// In both, a task may go by its spelling in --tasks.

/// The files of --import.
[[nodiscard]] std::vector<reporting::Source> imported_timings(const Program& program,
                                                              const Options& options);

/// The rows of --gpu-results that are of `tasks`. `others` completes "the GPU rows of X, which
/// ...".
[[nodiscard]] reporting::Timings gpu_rows_for(const Program& program, const Options& options,
                                              const std::set<std::string>& tasks,
                                              std::string_view others);

}  // namespace gpubench::app
