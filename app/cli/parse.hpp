#pragma once

// Flags become options in two steps, since --tasks and --variants may name what is in a workload's
// file: read them, load those files, then resolve them. Both steps throw UsageError.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/given_flags.hpp"

namespace gpubench::app {

/// It refers to the table that it was read with.
struct CommandLine {
  std::vector<GivenFlag> flags;
  Options options;  ///< Whole, apart from the tasks, their sizes and the variants.

  [[nodiscard]] bool has(std::string_view flag) const;
};

/// `arguments` are without the program's name; `default_gpu` is GPUBENCH_GPU.
[[nodiscard]] CommandLine read_command_line(
    const std::vector<std::string>& arguments, const std::vector<FlagGroup>& table,
    const std::optional<std::string>& default_gpu = std::nullopt);

/// Looks up the tasks and variants in `workloads`, to which the options then refer.
[[nodiscard]] Options resolve_options(const CommandLine& line,
                                      const std::vector<Workload>& workloads);

}  // namespace gpubench::app
