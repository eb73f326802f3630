#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/modes/invocation.hpp"
#include "app/plan/planner.hpp"

namespace gpubench::app {

/// The run that --resume goes on with; nothing if the folder's runs are all finished.
[[nodiscard]] std::optional<scaling::RunRecord> run_to_resume(const std::filesystem::path& folder);

/// The flags that the run was started with.
[[nodiscard]] std::vector<std::string> arguments_of(const scaling::RunRecord& run);

/// Throws UsageError if the run began on other hardware, or with another build.
void require_same_machine_and_build(const scaling::RunRecord& run, const Hardware& hardware);

/// For a resumed run, throws UsageError unless `plan` is the one that it began with. The same flags
/// give another plan with another program, or another number of ranks.
void require_same_plan(const Invocation& invocation, const Plan& plan);

}  // namespace gpubench::app
