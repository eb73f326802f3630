#pragma once

#include "app/cli/flag.hpp"

namespace gpubench::app {

/// --workload and its companions. They must be first in the table.
[[nodiscard]] FlagGroup own_workload_flags(ModeSet modes);

}  // namespace gpubench::app
