#pragma once

// What the flags and presets mean in every mode. A mode starts from these, and adds its own.

#include <vector>

#include "app/measure/protocol.hpp"
#include "app/modes/invocation.hpp"
#include "app/plan/planner.hpp"

namespace gpubench::app {

[[nodiscard]] std::vector<const Workload*> chosen_workloads(const Invocation& invocation);

/// Strong scaling of the chosen tasks and variants.
[[nodiscard]] Request default_request(const Invocation& invocation);

/// Narrows it to what could be the CPU's fastest.
void ask_for_fastest_cpu(Request& request);

[[nodiscard]] Protocol default_protocol(const Options& options);
/// With the fewest runs that give an interval, for where time is better spent on larger sizes.
[[nodiscard]] Protocol short_protocol(const Options& options);

}  // namespace gpubench::app
