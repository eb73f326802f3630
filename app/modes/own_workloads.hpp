#pragma once

// --workload: people's own code, beside or in place of the built-in tasks.

#include <vector>

#include "app/cli/parse.hpp"
#include "app/process/console.hpp"

namespace gpubench::app {

/// A workload for each file of --workload.
[[nodiscard]] std::vector<Workload> load_own_workloads(const Options& options,
                                                       const Hardware& hardware, Console& console);

/// The workloads that the flags can name: `own`, and the built-in ones too if --tasks is given.
[[nodiscard]] std::vector<Workload> with_own_workloads(std::vector<Workload> built_in,
                                                       std::vector<Workload> own,
                                                       const CommandLine& line);

}  // namespace gpubench::app
