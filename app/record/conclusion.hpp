#pragma once

#include <optional>

#include "app/cli/options.hpp"
#include "app/program.hpp"

namespace gpubench::app {

/// How every run and every --recalc ends: reads the folder's records, writes the derived files and
/// the report, and prints the tables (of one study, or all) and the verdict. The caller holds the
/// folder. Returns whether every result in it is valid.
bool conclude(const Program& program, const Options& options,
              std::optional<scaling::Study> only = std::nullopt);

}  // namespace gpubench::app
