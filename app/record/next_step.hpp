#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "app/process/console.hpp"
#include "scaling/analysis.hpp"
#include "scaling/comparison.hpp"

namespace gpubench::app {

/// Where `RunRecord::options` keeps the seconds that a size search was given.
inline constexpr std::string_view budget_key = "budget";

struct NextStep {
  std::string purpose;  ///< Completes "Next, ...".
  std::string command;  ///< As a shell takes it.
};

/// The one command that would add most to the answer of a study, or of the whole folder.
[[nodiscard]] NextStep next_step(const scaling::Results& results, const scaling::Analysis& analysis,
                                 std::optional<scaling::Study> only,
                                 const std::filesystem::path& folder, const Launcher& launcher);

/// The command that would decide the cases that may be slower; none if there are none, or the
/// comparison has failed anyway.
[[nodiscard]] std::optional<NextStep> step_to_decide(const scaling::Comparison& comparison,
                                                     const scaling::Results& new_results,
                                                     const Launcher& launcher);

}  // namespace gpubench::app
