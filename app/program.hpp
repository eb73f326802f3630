#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/modes/invocation.hpp"

namespace gpubench::app {

/// The real workloads, machine, clock and streams. Starts listening for signals.
/// `started_as` is argv[0].
[[nodiscard]] Program standard_program(const char* started_as);

/// Turns what `work` throws into a line and a status.
[[nodiscard]] Status with_errors_reported(Console& console, const std::function<Status()>& work);

/// Does what the arguments ask, and reports any error. They are without the program's name.
[[nodiscard]] Status run(const Program& program, const std::vector<std::string>& arguments);

}  // namespace gpubench::app
