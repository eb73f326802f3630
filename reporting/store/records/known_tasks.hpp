#pragma once

// What gpubench knows of its built-in tasks beyond what their rows state: the facts that rows of
// release 1 and of the thesis suite lack, and the counts for an estimate.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "scaling/task_model.hpp"

namespace gpubench::reporting {

/// Null for any other task.
[[nodiscard]] const scaling::TaskModel* known_task(std::string_view task);

/// Gives a known task gpubench's letter case, and leaves any other as it is.
void respell_task(std::string& task);

/// For rows whose run has no record: what the thesis suite always used.
[[nodiscard]] scaling::Settings assumed_settings(std::string_view task);

/// What tuned code for a built-in task asks of a card. They are not stored, so that the results of
/// every version get estimates. Nothing for any other task.
[[nodiscard]] std::optional<scaling::OperationCounts> built_in_counts(
    std::string_view task, std::int64_t size, const scaling::Settings& settings);

}  // namespace gpubench::reporting
