#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/flag.hpp"

namespace gpubench::app {

/// `arguments` are without the program's name; `default_gpu` is GPUBENCH_GPU. Throws UsageError.
[[nodiscard]] Options parse_options(const std::vector<std::string>& arguments,
                                    const std::vector<FlagGroup>& table,
                                    const std::optional<std::string>& default_gpu = std::nullopt);

}  // namespace gpubench::app
