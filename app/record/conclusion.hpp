#pragma once

#include <optional>

#include "app/record/run_context.hpp"
#include "reporting/store/derived.hpp"

namespace gpubench::app {

/// Writes the derived files and the report in each of --baseline's two folders. It prints the
/// notes from writing them, and no tables. The caller holds the folder.
void derive_both_versions(Console& console, Destination destination);

/// How every run and every --recalc ends: reads the folder's records, writes the derived files and
/// the report, and prints the tables (of one study, or all) and the answer. The caller holds the
/// folder. Returns whether every result in it is valid.
bool conclude(Console& console, const Destination& destination,
              std::optional<scaling::Study> only = std::nullopt,
              reporting::Scope scope = reporting::Scope::All);

}  // namespace gpubench::app
