#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "app/model/case.hpp"
#include "app/record/measurement.hpp"

namespace gpubench::app {

/// Why a case has no rows.
struct NoResult {
  scaling::SkipKind kind = scaling::SkipKind::Failed;
  std::string reason;
  bool is_unexpected = false;  ///< A skip that only running showed, so the user is told at once.
  bool timed_out = false;      ///< A failure by --case-timeout.
  bool may_lack_room = false;  ///< It might run if no other case held memory.
};

using CaseOutcome = std::variant<Measurement, NoResult>;

/// Runs a step of a case. What it throws becomes a skip (for want of memory, time or a library) or
/// a failure, so that one case never ends the others. Only a FileError gets through.
[[nodiscard]] std::optional<NoResult> attempt(const Case& planned,
                                              const std::function<void()>& step);

}  // namespace gpubench::app
