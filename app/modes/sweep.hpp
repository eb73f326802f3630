#pragma once

#include "app/modes/invocation.hpp"
#include "app/plan/planner.hpp"
#include "app/record/recording.hpp"

namespace gpubench::app {

/// Strong scaling, weak scaling, granularity, --crossover or --what-if, as the options ask.
[[nodiscard]] Request sweep_request(const Invocation& invocation);

/// Measures the plan's cases, and then searches the sizes of its other tasks.
void measure_plan(const Invocation& invocation, const Plan& plan, Recording& recording);

/// Plans the request, and measures it as one run.
[[nodiscard]] Status sweep(const Invocation& invocation, const Request& request);

}  // namespace gpubench::app
