#pragma once

#include "app/measure/case_result.hpp"
#include "app/measure/protocol.hpp"

namespace gpubench::app {

/// Measures or skips each case whose size the plan gives, unless it is `stored`. One failing case
/// never ends the others.
void run_cases(const Plan& plan, const Protocol& protocol, const MemoryBudget& device_memory,
               const StoredCases& stored, Recording& recording);

}  // namespace gpubench::app
